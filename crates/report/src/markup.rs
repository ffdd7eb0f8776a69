//! Documents as Markdown, LaTeX and HTML. Unlike a screen, they show every row of a table.

use crate::latex_text::{escape_latex, with_definitions};
use coint_core::{Block, Document, Table};

/// A float cannot break across pages, and would lose the rows beyond one.
const LATEX_PAGE_ROWS: usize = 40;

/// `table` gets each table as people read it, and its notes.
fn render(document: &Document, paragraph: impl Fn(&str) -> String, table: impl Fn(&Table, &str) -> String) -> String {
    let block = |(position, block): (usize, &Block)| {
        let noted = |own: &Table| {
            table(&own.for_reading(), if own.notes.is_empty() { document.notes(position) } else { &own.notes })
        };
        block.text().map(&paragraph).or_else(|| block.table().map(noted))
    };
    let shown = document.blocks.iter().enumerate().filter(|(_, block)| !block.is_hidden());
    shown.filter_map(block).collect::<Vec<_>>().join("\n\n") + "\n"
}

/// The header and then the rows, each made by `line` from its escaped cells.
fn lines(table: &Table, escape: fn(&str) -> String, line: impl Fn(Vec<String>) -> String) -> (String, String) {
    let escaped = |cells: &Vec<String>| line(cells.iter().map(|cell| escape(cell)).collect());
    (escaped(&table.header), table.formatted(usize::MAX).iter().map(escaped).collect::<Vec<_>>().join("\n"))
}

/// Controls, and the two other characters that XML forbids.
pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}')
}

pub(crate) fn escape(text: &str, replacement: impl Fn(char) -> Option<String>) -> String {
    text.chars()
        .map(|c| if is_unprintable(c) { " ".into() } else { replacement(c).unwrap_or_else(|| c.into()) })
        .collect()
}

fn escape_markdown(text: &str) -> String {
    escape(text, |c| match c {
        '<' => Some("&lt;".into()),
        '&' => Some("&amp;".into()),
        _ => "\\`*_[]>|#~$".contains(c).then(|| format!("\\{c}")),
    })
}

/// A document as GitHub-flavoured Markdown.
pub fn markdown(document: &Document) -> String {
    render(document, escape_markdown, |table, _| {
        let (header, rows) = lines(table, escape_markdown, |cells| format!("| {} |", cells.join(" | ")));
        let rule: String = (0..table.header.len()).map(|j| if table.is_text(j) { "---|" } else { "---:|" }).collect();
        format!("{}\n\n{header}\n|{rule}\n{rows}", escape_markdown(&table.title))
    })
}

/// A document as LaTeX to `\input`. It needs no package.
pub fn latex(document: &Document) -> String {
    with_definitions(render(document, escape_latex, |table, notes| {
        let (header, rows) = lines(table, escape_latex, |cells| format!("{} \\\\", cells.join(" & ")));
        let alignment: String = (0..table.header.len()).map(|j| if table.is_text(j) { 'l' } else { 'r' }).collect();
        let (rows, title, size) = (rows.split('\n').collect::<Vec<_>>(), escape_latex(&table.title), latex_size(table));
        let notes = match notes {
            "" => String::new(),
            notes => format!(
                "\\par\\smallskip\n\\parbox{{0.9\\linewidth}}{{\\footnotesize\\emph{{Notes.}} {}}}\n",
                escape_latex(notes)
            ),
        };
        let float = |(page, rows): (usize, &[&str])| {
            let (rows, continued) = (rows.join("\n"), if page > 0 { " (continued)" } else { "" });
            let label = if page > 0 { String::new() } else { format!("\\label{{tab:{}}}\n", table.name) };
            format!(
                "\\begin{{table}}[htbp]\n\\centering\n\\caption{{{title}{continued}}}\n{label}{size}\
                 \\begin{{tabular}}{{{alignment}}}\n\\hline\n{header}\n\\hline\n{rows}\n\\hline\n\\end{{tabular}}\n{notes}\\end{{table}}"
            )
        };
        rows.chunks(LATEX_PAGE_ROWS).enumerate().map(float).collect::<Vec<_>>().join("\n\\clearpage\n")
    }))
}

/// Smaller type for a table that would run into the margin.
fn latex_size(table: &Table) -> &'static str {
    let rows = table.formatted(LATEX_PAGE_ROWS);
    let width = |j: usize| rows.iter().chain([&table.header]).map(|row| row[j].chars().count()).max().unwrap_or(0) + 2;
    match (0..table.header.len()).map(width).sum() {
        0..=68 => "",
        69..=86 => "\\footnotesize\\setlength{\\tabcolsep}{3pt}\n",
        _ => "\\scriptsize\\setlength{\\tabcolsep}{2pt}\n",
    }
}

/// Text that is safe between HTML tags and inside quoted attributes.
pub fn escape_html(text: &str) -> String {
    escape(text, |c| "<>&\"'".contains(c).then(|| format!("&#{};", u32::from(c))))
}

/// A document as a fragment of HTML.
pub fn html(document: &Document) -> String {
    render(
        document,
        |text| format!("<p>{}</p>", escape_html(text)),
        |table, _| {
            let sides: Vec<&str> =
                (0..table.header.len()).map(|j| if table.is_text(j) { "left" } else { "right" }).collect();
            let cell = |(text, side): (String, &&str)| format!("<td style=\"text-align:{side}\">{text}</td>");
            let (header, rows) = lines(table, escape_html, |cells| {
                format!("<tr>{}</tr>", cells.into_iter().zip(&sides).map(cell).collect::<String>())
            });
            let header = header.replace("<td ", "<th ").replace("</td>", "</th>");
            format!(
                "<table>\n<caption>{}</caption>\n<thead>{header}</thead>\n<tbody>\n{rows}\n</tbody>\n</table>",
                escape_html(&table.title)
            )
        },
    )
}
