use crate::input::Input;
use crate::output::Session;
use clap::Args;
use coint::{ArdlFit, Command, Result};

#[derive(Args)]
pub struct Ardl {
    #[command(flatten)]
    input: Input,
}

impl Ardl {
    pub fn run(self, session: &Session) -> Result<()> {
        session.answer(Command::Ardl(ArdlFit::default()), Some(&self.input))
    }
}
