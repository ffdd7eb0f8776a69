use crate::{escape_html, html, svg};
use coint_core::{Block, Document, Figure, Opt, Result};

/// A longer table is folded away, and one past the second limit is left to the command line.
const OPEN_ROWS: usize = 30;
const MOST_ROWS: usize = 2000;

const STYLE: &str = "body{font:16px/1.5 system-ui,sans-serif;color:#222;background:#fff;max-width:60rem;margin:2rem auto;padding:0 1rem}
h2{margin-top:2.5rem;border-bottom:1px solid #ccc}svg{max-width:100%;height:auto;display:block;margin:1.5rem 0}
table{border-collapse:collapse;margin:1.5rem 0;font-size:.9rem;font-variant-numeric:tabular-nums;min-width:32rem}
caption{text-align:left;font-weight:600;padding-bottom:.4rem}th,td{padding:.15rem .7rem}
thead{border-block:1px solid #222}tbody{border-bottom:1px solid #222}section{overflow-x:auto}
.more{color:#666;font-size:.9rem}summary{cursor:pointer;color:#0072b2}pre{white-space:pre-wrap;background:#f4f4f4;padding:.8rem}";

/// One part of a [`Page`].
#[derive(Debug, Clone)]
pub struct Section<'a> {
    /// The heading.
    pub heading: String,
    /// The text and tables.
    pub document: Document<'a>,
    /// The plots.
    pub figures: Vec<Figure>,
}

/// A report as one HTML page, with no script and no other file.
#[derive(Debug, Clone)]
pub struct Page<'a> {
    /// The title.
    pub title: String,
    /// The parts. The contents follow the first.
    pub sections: Vec<Section<'a>>,
    /// The command that makes it again.
    pub command: String,
}

impl Section<'_> {
    fn html(&self, number: usize) -> Result<String> {
        let (mut open, mut folded, mut others) = (String::new(), String::new(), vec![]);
        for block in &self.document.blocks {
            // What is built only on request can be as large as the data.
            let Block::Table(table) = block else {
                others.extend(block.table_name());
                open.extend(block.text().map(|text| format!("<p>{}</p>\n", escape_html(text))));
                continue;
            };
            match table.for_reading().rows.len() {
                rows if rows > MOST_ROWS => others.push(&table.name),
                rows if rows <= OPEN_ROWS && table.screen_rows > 0 => open += &html(&self.document.only(&table.name)?),
                _ => {
                    let (title, body) = (escape_html(&table.title), html(&self.document.only(&table.name)?));
                    folded += &format!("<details><summary>{title}</summary>\n{body}</details>\n");
                }
            }
        }
        if !others.is_empty() {
            folded += &format!(
                "<p class=\"more\">{}</p>\n",
                escape_html(&format!("More with {}: {}.", Opt::Table, others.join(", ")))
            );
        }
        let (heading, figures) =
            (escape_html(&self.heading), self.figures.iter().map(svg).collect::<Result<String>>()?);
        Ok(format!("<section id=\"part-{number}\">\n<h2>{heading}</h2>\n{open}{figures}{folded}</section>\n"))
    }
}

impl Page<'_> {
    /// The page.
    pub fn html(&self) -> Result<String> {
        let mut sections =
            self.sections.iter().zip(1..).map(|(own, number)| own.html(number)).collect::<Result<Vec<_>>>()?;
        let link = |(own, number): (&Section<'_>, usize)| {
            format!("<li><a href=\"#part-{number}\">{}</a></li>", escape_html(&own.heading))
        };
        let links: String = self.sections.iter().zip(1..).skip(1).map(link).collect();
        sections.insert(sections.len().min(1), format!("<nav><h2>Contents</h2>\n<ol>{links}</ol></nav>\n"));
        let (title, sections) = (escape_html(&self.title), sections.concat());
        let command = if self.command.is_empty() {
            String::new()
        } else {
            format!("<pre>{}</pre>\n", escape_html(&self.command))
        };
        let version = env!("CARGO_PKG_VERSION");
        Ok(format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
             <title>{title}</title>\n<style>{STYLE}</style>\n<h1>{title}</h1>\n{sections}\
             <h2>To reproduce this page</h2>\n{command}<p>Made by coint {version}.</p>\n</html>\n"
        ))
    }
}
