//! One chart on any plotters backend. Lengths are in points, times the canvas's `scale`.

use crate::axis::Axis;
use coint_core::{Chart, Layer};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

type Point = (f64, f64);
type Outcome<Backend> = Result<(), DrawingAreaErrorKind<<Backend as DrawingBackend>::ErrorType>>;

/// Okabe and Ito's colours, which readers with any colour vision can tell apart.
const PALETTE: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(213, 94, 0),
    RGBColor(60, 60, 60),
    RGBColor(160, 150, 30),
];
const INK: RGBColor = RGBColor(50, 50, 50);
/// A curve keeps its extremes in each of this many stretches, which is finer than any print.
const STRETCHES: usize = 1500;
const SYMBOLS_ON_A_CURVE: usize = 12;

pub(crate) struct Canvas<'a, Backend: DrawingBackend> {
    pub area: &'a DrawingArea<Backend, Shift>,
    pub scale: f64,
    /// The bitmap backend draws spikes at the sharp corners of a thick line, so it gets single segments.
    pub is_bitmap: bool,
}

fn extent(layer: &Layer) -> Vec<Point> {
    match layer {
        Layer::Line(points) | Layer::Guide(points) | Layer::Points(points) | Layer::Marks(points) => points.clone(),
        Layer::Bars(bars) => bars.iter().flat_map(|&(left, right, height)| [(left, 0.0), (right, height)]).collect(),
        Layer::Band(band) => band.iter().flat_map(|&(x, low, high)| [(x, low), (x, high)]).collect(),
        Layer::Span(low, high) => vec![(*low, f64::NAN), (*high, f64::NAN)],
        Layer::Threshold(x) => vec![(*x, f64::NAN)],
    }
}

fn padded(values: impl Iterator<Item = f64>, share: f64) -> Point {
    let (low, high) = coint_core::extremes(values.filter(|value| value.is_finite()));
    match high - low {
        _ if low > high => (0.0, 1.0),
        width if width > 1e-13 * high.abs() => (low - share * width, high + share * width),
        _ => (low - 1.0 - low.abs() / 10.0, high + 1.0 + high.abs() / 10.0),
    }
}

fn thinned(points: &[Point]) -> Vec<Point> {
    let extremes = |stretch: &[Point]| {
        let by_height = |a: &&Point, b: &&Point| a.1.total_cmp(&b.1);
        let mut kept: Vec<Point> =
            stretch.iter().min_by(by_height).into_iter().chain(stretch.iter().max_by(by_height)).copied().collect();
        kept.sort_by(|a, b| a.0.total_cmp(&b.0));
        kept.dedup();
        kept
    };
    points
        .chunks(points.len().div_ceil(STRETCHES).max(1))
        .flat_map(extremes)
        .filter(|(x, y)| x.is_finite() && y.is_finite())
        .collect()
}

fn colours(chart: &Chart) -> Vec<RGBAColor> {
    let mut next = PALETTE.iter().cycle();
    let colour = |(_, layer): &(String, Layer)| match layer {
        Layer::Line(_) | Layer::Points(_) => next.next().unwrap_or(&INK).mix(1.0),
        Layer::Guide(_) | Layer::Threshold(_) => INK.mix(1.0),
        Layer::Marks(_) => PALETTE[5].mix(1.0),
        Layer::Bars(_) => RGBColor(130, 150, 170).mix(0.45),
        Layer::Band(_) => PALETTE[0].mix(0.18),
        Layer::Span(..) => PALETTE[1].mix(0.25),
    };
    chart.layers.iter().map(colour).collect()
}

/// For each layer, the number of its symbol. Where a chart has several curves or sets of dots, all but the first
/// carry symbols, which tell them apart in black and white.
fn symbols(chart: &Chart) -> Vec<Option<usize>> {
    let mut numbers = 0usize..;
    let symbol = |(_, layer): &(String, Layer)| match layer {
        Layer::Line(_) | Layer::Points(_) => numbers.next().filter(|&number| number > 0),
        _ => None,
    };
    chart.layers.iter().map(symbol).collect()
}

/// The corners of a symbol about its centre: a triangle, a square, a diamond or a triangle on its tip.
fn outline(symbol: usize, radius: f64) -> Vec<(i32, i32)> {
    let (corners, turn) = [(3, 0.5), (3, 0.0), (4, 0.5), (4, 0.0)][symbol % 4];
    let corner = |i: i32| ((f64::from(i) + turn) * std::f64::consts::TAU / f64::from(corners)).sin_cos();
    (0..=corners).map(corner).map(|(x, y)| ((radius * x).round() as i32, (-radius * y).round() as i32)).collect()
}

impl<Backend: DrawingBackend> Canvas<'_, Backend> {
    fn length(&self, points: f64) -> i32 {
        (points * self.scale).round() as i32
    }

    fn font(&self, size: f64) -> TextStyle<'static> {
        ("sans-serif", size * self.scale).into_font().color(&INK)
    }

    fn text(&self, text: &str, size: f64, at: (i32, i32)) -> Outcome<Backend> {
        // A character is about half as wide as its size.
        let room = (f64::from(self.area.dim_in_pixel().0 as i32 - at.0) / (0.47 * size * self.scale)) as usize;
        let mut shown: String = text.chars().filter(|c| !c.is_control()).take(room).collect();
        shown.extend((text.chars().count() > room).then_some('…'));
        self.area.draw_text(&shown, &self.font(size).pos(Pos::new(HPos::Left, VPos::Center)), at)
    }

    pub fn caption(&self, text: &str) -> Outcome<Backend> {
        self.text(text, 13.0, (self.length(16.0), self.length(14.0)))
    }

    /// Symbols from the fifth on are hollow.
    fn symbol(&self, symbol: usize, colour: RGBAColor, radius: f64, (x, y): (i32, i32)) -> Outcome<Backend> {
        let corners: Vec<_> =
            outline(symbol, radius * self.scale).into_iter().map(|own| (x + own.0, y + own.1)).collect();
        self.area.draw(&Polygon::new(corners, colour.filled()))?;
        let inner = outline(symbol, 0.5 * radius * self.scale).into_iter().map(|own| (x + own.0, y + own.1));
        if symbol % 8 > 4 { self.area.draw(&Polygon::new(inner.collect::<Vec<_>>(), WHITE.filled())) } else { Ok(()) }
    }

    /// Draws the title and the legend, and returns their height in points.
    fn heading(&self, chart: &Chart, left: i32) -> Result<f64, DrawingAreaErrorKind<Backend::ErrorType>> {
        self.text(&chart.title, 16.0, (left, self.length(16.0)))?;
        let (mut x, mut line) = (left, 0.0);
        for (((label, layer), colour), symbol) in
            chart.layers.iter().zip(colours(chart)).zip(symbols(chart)).filter(|own| !own.0.0.0.is_empty())
        {
            let width = self.length(38.0 + 6.1 * label.chars().count() as f64);
            if line == 0.0 || x + width > self.area.dim_in_pixel().0 as i32 {
                (x, line) = (left, line + 1.0);
            }
            let y = self.length(19.0 + 17.0 * line);
            let swatch = |from: f64, to: f64, half: f64| {
                self.area.draw(&Rectangle::new(
                    [(x + self.length(from), y - self.length(half)), (x + self.length(to), y + self.length(half))],
                    colour.filled(),
                ))
            };
            match layer {
                Layer::Points(_) if symbol.is_some() => Ok(()),
                Layer::Points(_) | Layer::Marks(_) => {
                    self.area.draw(&Circle::new((x + self.length(9.0), y), self.length(3.5), colour.filled()))
                }
                Layer::Line(_) => swatch(0.0, 18.0, 1.0),
                Layer::Guide(_) | Layer::Threshold(_) => swatch(0.0, 7.0, 0.5).and(swatch(11.0, 18.0, 0.5)),
                _ => swatch(0.0, 18.0, 5.0),
            }?;
            symbol.map_or(Ok(()), |own| self.symbol(own, colour, 5.0, (x + self.length(9.0), y)))?;
            self.text(label, 13.0, (x + self.length(23.0), y))?;
            x += width;
        }
        Ok(32.0 + 17.0 * line)
    }

    pub fn draw(&self, chart: &Chart) -> Outcome<Backend> {
        let points: Vec<Point> = chart.layers.iter().flat_map(|(_, layer)| extent(layer)).collect();
        let (width, height) = self.area.dim_in_pixel();
        let (mut x, y) = (padded(points.iter().map(|p| p.0), 0.02), padded(points.iter().map(|p| p.1), 0.05));
        let gap = |(low, high): Point, pixels: u32, spacing: f64| {
            (high - low) / (f64::from(pixels) / self.scale / spacing).floor().max(3.0)
        };
        let is_counts = points.iter().all(|p| p.1.fract() == 0.0);
        let y_axis = Axis::new(y.0, y.1, gap(y, height, 48.0).max(f64::from(is_counts)), false);
        let left = self
            .length(if chart.y_label.is_empty() { 10.0 } else { 32.0 } + 7.0 * y_axis.longest_label().max(5) as f64);
        let (top, bottom) =
            (self.length(self.heading(chart, left)?), self.length(if chart.x_label.is_empty() { 28.0 } else { 46.0 }));
        let right = self.length(22.0);
        if chart.is_square {
            let half =
                (y.1 - y.0) / 2.0 * f64::from(width as i32 - left - right) / f64::from(height as i32 - top - bottom);
            x = ((x.0 + x.1) / 2.0 - half, (x.0 + x.1) / 2.0 + half);
        }
        let mut plot = ChartBuilder::on(self.area)
            .margin_top(top)
            .margin_right(right)
            .x_label_area_size(bottom)
            .margin_left(self.length(6.0))
            .y_label_area_size(left - self.length(6.0))
            .build_cartesian_2d(Axis::new(x.0, x.1, gap(x, width, 70.0), chart.is_dated), y_axis)?;
        let pen = |colour: RGBAColor, points: f64| colour.stroke_width(self.length(points).max(1) as u32);
        plot.configure_mesh()
            .bold_line_style(pen(RGBColor(232, 232, 232).mix(1.0), 0.5))
            .axis_style(pen(INK.mix(1.0), 0.7))
            .set_all_tick_mark_size(self.length(4.0))
            .label_style(self.font(13.0))
            .axis_desc_style(self.font(14.0))
            .x_desc(&chart.x_label)
            .y_desc(&chart.y_label)
            .draw()?;

        let corner = self.area.get_base_pixel();
        for (((_, layer), colour), symbol) in chart.layers.iter().zip(colours(chart)).zip(symbols(chart)) {
            if let (Some(symbol), Layer::Line(points) | Layer::Points(points)) = (symbol, layer) {
                let is_line = matches!(layer, Layer::Line(_));
                let step = points.len().div_ceil(if is_line { SYMBOLS_ON_A_CURVE } else { 5000 }).max(1);
                let radius = if is_line || points.len() <= 300 { 4.5 } else { 2.2 };
                for point in points
                    .iter()
                    .skip(step * (symbol % 8) / 8)
                    .step_by(step)
                    .filter(|own| own.0.is_finite() && own.1.is_finite())
                {
                    let at = plot.backend_coord(point);
                    self.symbol(symbol, colour, radius, (at.0 - corner.0, at.1 - corner.1))?;
                }
                if !is_line {
                    continue;
                }
            }
            let dashed = |points: Vec<Point>| {
                DashedLineSeries::new(points, self.length(5.0), self.length(4.0), pen(colour, 1.0))
            };
            let dots = |points: &[Point], radius: f64| {
                let shown = points
                    .iter()
                    .step_by(points.len().div_ceil(5000).max(1))
                    .filter(|(x, y)| x.is_finite() && y.is_finite());
                shown.map(|&point| Circle::new(point, self.length(radius), colour.filled())).collect::<Vec<_>>()
            };
            match layer {
                Layer::Line(points) => {
                    let (points, style) = (thinned(points), pen(colour, if points.len() > 300 { 1.0 } else { 1.7 }));
                    let span = if self.is_bitmap { 2 } else { points.len().max(1) };
                    plot.draw_series(points.windows(span).map(|part| PathElement::new(part, style)))
                }
                Layer::Guide(points) => plot.draw_series(dashed(thinned(points))),
                Layer::Threshold(x) => plot.draw_series(dashed(vec![(*x, y.0), (*x, y.1)])),
                Layer::Points(points) => plot.draw_series(dots(points, if points.len() > 300 { 1.5 } else { 3.0 })),
                Layer::Marks(points) => plot.draw_series(dots(points, 4.5)),
                Layer::Bars(bars) => {
                    let bar = |&(left, right, top): &(f64, f64, f64)| {
                        [(left + (right - left) / 40.0, 0.0), (right - (right - left) / 40.0, top)]
                    };
                    plot.draw_series(bars.iter().map(|own| Rectangle::new(bar(own), colour.filled())))
                }
                Layer::Span(low, high) => {
                    plot.draw_series([Rectangle::new([(*low, y.0), (*high, y.1)], colour.filled())])
                }
                Layer::Band(band) => {
                    let outline: Vec<Point> =
                        band.iter().map(|p| (p.0, p.1)).chain(band.iter().rev().map(|p| (p.0, p.2))).collect();
                    plot.draw_series([Polygon::new(outline, colour.filled())])
                }
            }?;
        }
        Ok(())
    }
}
