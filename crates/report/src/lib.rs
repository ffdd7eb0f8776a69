//! Tables and plots of coint results.
//!
//! Renderers do no arithmetic, and users' text stays text in every format.

#[cfg(feature = "plot")]
mod axis;
mod csv_output;
#[cfg(feature = "plot")]
mod draw;
mod latex_text;
mod markup;
#[cfg(feature = "plot")]
mod page;
#[cfg(feature = "plot")]
mod pdf;
#[cfg(feature = "plot")]
mod plot;

pub use csv_output::{write_csv, write_panel_csv};
pub use markup::{escape_html, html, latex, markdown};
#[cfg(feature = "plot")]
pub use page::{Page, Section};
#[cfg(feature = "plot")]
pub use plot::{pdf, png, save_plot, svg};
