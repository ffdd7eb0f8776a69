//! Figures as SVG, PNG and PDF.

use crate::draw::Canvas;
use crate::pdf::PdfPage;
use coint_core::{Error, Figure, Opt, Result, write_atomically};
use plotters::coord::Shift;
use plotters::prelude::*;
use std::path::Path;

const WIDTH: usize = 800;
/// Plotters rounds to whole units and does not smooth thick lines, so it draws this much larger.
const SCALE: usize = 4;
const CAPTION_HEIGHT: usize = 30;
/// The width of the text on a page, in points.
const PDF_WIDTH: f32 = 468.0;

fn caption_height(figure: &Figure) -> usize {
    if figure.caption.is_empty() { 0 } else { CAPTION_HEIGHT }
}

fn size(figure: &Figure) -> (usize, usize) {
    let rows = figure.charts.len().div_ceil(figure.columns);
    let width = WIDTH.max(260 * figure.columns);
    let height = if rows == 1 { 480 } else { rows * if figure.columns == 1 && rows <= 4 { 260 } else { 200 } };
    (width, height + caption_height(figure))
}

fn draw<Backend: DrawingBackend>(figure: &Figure, area: &DrawingArea<Backend, Shift>, is_bitmap: bool) -> Result<()> {
    // The font is embedded, so that plots look the same on a machine with no fonts at all.
    let _ = plotters::style::register_font("sans-serif", FontStyle::Normal, dejavu::sans::regular());
    let draw = || {
        area.fill(&WHITE)?;
        let (charts, foot) = area.split_vertically((SCALE * (size(figure).1 - caption_height(figure))) as u32);
        if !figure.caption.is_empty() {
            Canvas { area: &foot, scale: SCALE as f64, is_bitmap }.caption(&figure.caption)?;
        }
        let cells = charts.split_evenly((figure.charts.len().div_ceil(figure.columns), figure.columns));
        cells
            .iter()
            .zip(&figure.charts)
            .try_for_each(|(area, chart)| Canvas { area, scale: SCALE as f64, is_bitmap }.draw(chart))?;
        area.present()
    };
    draw().map_err(|cause| Error::input(format!("cannot draw the plot: {cause}"), format!("leave out {}", Opt::Plot)))
}

/// A figure as an SVG image.
pub fn svg(figure: &Figure) -> Result<String> {
    let ((width, height), mut text) = (size(figure), String::new());
    draw(
        figure,
        &SVGBackend::with_string(&mut text, ((SCALE * width) as u32, (SCALE * height) as u32)).into_drawing_area(),
        false,
    )?;
    text.retain(|c| c == '\n' || !crate::markup::is_unprintable(c));
    let attributes = |scale: usize| format!("width=\"{}\" height=\"{}\"", scale * width, scale * height);
    Ok(text.replacen(&attributes(SCALE), &format!("{} stroke-linejoin=\"round\"", attributes(1)), 1))
}

/// A figure as a PNG image, 1,600 pixels wide or more.
pub fn png(figure: &Figure) -> Result<Vec<u8>> {
    let (width, height) = (SCALE * size(figure).0, SCALE * size(figure).1);
    let mut pixels = vec![0; 3 * width * height];
    draw(figure, &BitMapBackend::with_buffer(&mut pixels, (width as u32, height as u32)).into_drawing_area(), true)?;
    let mut halved = Vec::with_capacity(pixels.len() / 4);
    for rows in pixels.chunks_exact(6 * width) {
        for (upper, lower) in rows.chunks_exact(6).zip(rows[3 * width..].chunks_exact(6)) {
            halved.extend((0..3).map(|i| {
                ([upper[i], upper[i + 3], lower[i], lower[i + 3]].map(u16::from).iter().sum::<u16>() / 4) as u8
            }));
        }
    }
    let mut bytes = vec![];
    let mut encoder = png::Encoder::new(&mut bytes, width as u32 / 2, height as u32 / 2);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(&halved)).expect("encoding into memory");
    Ok(bytes)
}

/// A figure as a PDF page of its own size.
pub fn pdf(figure: &Figure) -> Result<Vec<u8>> {
    let (width, height) = size(figure);
    let mut page = PdfPage::new(((SCALE * width) as u32, (SCALE * height) as u32), PDF_WIDTH / (SCALE * WIDTH) as f32);
    draw(figure, &(&mut page).into_drawing_area(), false)?;
    Ok(page.finish())
}

/// Writes a figure to a file whose name ends in `.svg`, `.png` or `.pdf`.
pub fn save_plot(figure: &Figure, path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    match path
        .extension()
        .map(|extension| extension.to_ascii_lowercase())
        .as_ref()
        .and_then(|extension| extension.to_str())
    {
        Some("svg") => write_atomically(path, svg(figure)?.as_bytes()),
        Some("png") => write_atomically(path, &png(figure)?),
        Some("pdf") => write_atomically(path, &pdf(figure)?),
        _ => Err(Error::usage(
            format!("cannot tell the image format of {}", path.display()),
            "end the name in .svg, .png or .pdf",
        )),
    }
}
