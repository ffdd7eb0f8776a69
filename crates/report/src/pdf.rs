//! A plotters backend that draws one PDF page. Letters are outlines, so the page needs no font.

use pdf_writer::types::LineJoinStyle;
use pdf_writer::{Content, Name, Pdf, Rect, Ref};
use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind, FontTransform,
};
use std::collections::BTreeSet;
use std::convert::Infallible;
use ttf_parser::{Face, OutlineBuilder};

/// Plotters gives the height of a line, which is this many times the font's own size.
const LINE_HEIGHT: f32 = 1.24;
/// The height of a capital, as a share of the font's size.
const CAPITAL: f32 = 0.73;

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

pub(crate) struct PdfPage {
    content: Content,
    size: (u32, u32),
    /// Points for each unit of the drawing.
    scale: f32,
    /// The opacities in use, in percent.
    opacities: BTreeSet<u8>,
    font: Face<'static>,
}

fn state_name(opacity: u8) -> String {
    format!("opacity{opacity}")
}

impl PdfPage {
    pub fn new(size: (u32, u32), scale: f32) -> Self {
        let mut content = Content::new();
        content
            .transform([scale, 0.0, 0.0, -scale, 0.0, scale * size.1 as f32])
            .set_line_join(LineJoinStyle::RoundJoin);
        let font = Face::parse(dejavu::sans::regular(), 0).expect("the embedded font");
        Self { content, size, scale, opacities: BTreeSet::new(), font }
    }

    pub fn finish(self) -> Vec<u8> {
        let ([catalog, pages, page, content], mut pdf) = ([1, 2, 3, 4].map(Ref::new), Pdf::new());
        pdf.catalog(catalog).pages(pages);
        pdf.pages(pages).kids([page]).count(1);
        let state = |opacity: u8| Ref::new(5 + i32::from(opacity));
        {
            let mut page = pdf.page(page);
            let [width, height] = [self.size.0, self.size.1].map(|units| self.scale * units as f32);
            page.media_box(Rect::new(0.0, 0.0, width, height)).parent(pages).contents(content);
            let mut resources = page.resources();
            let mut states = resources.ext_g_states();
            for &opacity in &self.opacities {
                states.pair(Name(state_name(opacity).as_bytes()), state(opacity));
            }
        }
        for &opacity in &self.opacities {
            let share = f32::from(opacity) / 100.0;
            pdf.ext_graphics(state(opacity)).non_stroking_alpha(share).stroking_alpha(share);
        }
        pdf.stream(content, &self.content.finish());
        pdf.finish()
    }

    fn ink(&mut self, BackendColor { alpha, rgb: (red, green, blue) }: BackendColor) {
        let (opacity, [red, green, blue]) =
            ((100.0 * alpha) as u8, [red, green, blue].map(|own| f32::from(own) / 255.0));
        self.opacities.insert(opacity);
        self.content.set_parameters(Name(state_name(opacity).as_bytes()));
        self.content.set_fill_rgb(red, green, blue).set_stroke_rgb(red, green, blue);
    }

    fn shape(
        &mut self,
        points: impl IntoIterator<Item = (f32, f32)>,
        style: &impl BackendStyle,
        is_filled: bool,
    ) -> Drawn {
        let mut points = points.into_iter();
        let Some((x, y)) = points.next() else { return Ok(()) };
        self.ink(style.color());
        self.content.set_line_width(style.stroke_width() as f32).move_to(x, y);
        points.for_each(|(x, y)| _ = self.content.line_to(x, y));
        _ = if is_filled { self.content.fill_nonzero() } else { self.content.stroke() };
        Ok(())
    }
}

fn real((x, y): BackendCoord) -> (f32, f32) {
    (x as f32, y as f32)
}

/// Traces one glyph, so far along its line.
struct Pen<'a> {
    content: &'a mut Content,
    advance: f32,
    at: (f32, f32),
}

impl OutlineBuilder for Pen<'_> {
    fn move_to(&mut self, x: f32, y: f32) {
        self.at = (x, y);
        self.content.move_to(x + self.advance, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.at = (x, y);
        self.content.line_to(x + self.advance, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let control = |end: f32, middle: f32| (end + 2.0 * middle) / 3.0;
        self.curve_to(control(self.at.0, x1), control(self.at.1, y1), control(x, x1), control(y, y1), x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.at = (x, y);
        self.content.cubic_to(x1 + self.advance, y1, x2 + self.advance, y2, x + self.advance, y);
    }

    fn close(&mut self) {
        self.content.close_path();
    }
}

impl DrawingBackend for &mut PdfPage {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_line<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S) -> Drawn {
        self.draw_path([from, to], style)
    }

    fn draw_rect<S: BackendStyle>(&mut self, a: BackendCoord, b: BackendCoord, style: &S, fill: bool) -> Drawn {
        self.shape([a, (b.0, a.1), b, (a.0, b.1), a].map(real), style, fill)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Drawn {
        self.shape(path.into_iter().map(real), style, false)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, corners: I, style: &S) -> Drawn {
        self.shape(corners.into_iter().map(real), style, true)
    }

    fn draw_circle<S: BackendStyle>(&mut self, centre: BackendCoord, radius: u32, style: &S, fill: bool) -> Drawn {
        let turns = (0..=16u8).map(|i| (f32::from(i) * std::f32::consts::TAU / 16.0).sin_cos());
        self.shape(
            turns.map(|(x, y)| (real(centre).0 + radius as f32 * x, real(centre).1 + radius as f32 * y)),
            style,
            fill,
        )
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        self.ink(style.color());
        let (font, content, em) = (&self.font, &mut self.content, f32::from(self.font.units_per_em()));
        let glyphs = text.chars().map(|c| font.glyph_index(c).unwrap_or_default());
        let glyphs: Vec<_> =
            glyphs.map(|glyph| (glyph, f32::from(font.glyph_hor_advance(glyph).unwrap_or(0)))).collect();
        let before = glyphs.iter().map(|own| own.1).sum::<f32>()
            * match style.anchor().h_pos {
                HPos::Left => 0.0,
                HPos::Center => 0.5,
                HPos::Right => 1.0,
            };
        let above = em
            * CAPITAL
            * match style.anchor().v_pos {
                VPos::Top => 1.0,
                VPos::Center => 0.5,
                VPos::Bottom => 0.0,
            };
        let (unit, (x, y)) = (style.size() as f32 / LINE_HEIGHT / em, real(at));
        let is_upright = matches!(style.transform(), FontTransform::None);
        content.save_state().transform(if is_upright {
            [unit, 0.0, 0.0, -unit, x, y]
        } else {
            [0.0, -unit, -unit, 0.0, x, y]
        });
        content.transform([1.0, 0.0, 0.0, 1.0, -before, -above]);
        let (mut advance, mut is_drawn) = (0.0, false);
        for (glyph, width) in glyphs {
            is_drawn |= font.outline_glyph(glyph, &mut Pen { content, advance, at: (0.0, 0.0) }).is_some();
            advance += width;
        }
        if is_drawn {
            content.fill_nonzero();
        }
        content.restore_state();
        Ok(())
    }
}
