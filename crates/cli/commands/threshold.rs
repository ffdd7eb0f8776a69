use crate::input::Input;
use crate::output::Session;
use clap::Args;
use coint::{Command, Result, ThresholdTest};

#[derive(Args)]
pub struct Threshold {
    #[command(flatten)]
    input: Input,
}

impl Threshold {
    pub fn run(self, session: &Session) -> Result<()> {
        session.answer(Command::Threshold(ThresholdTest::default()), Some(&self.input))
    }
}
