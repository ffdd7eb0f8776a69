use crate::input::Input;
use crate::output::Session;
use clap::Args;
use coint::{Command, Result, StabilityTest};

#[derive(Args)]
pub struct Stability {
    #[command(flatten)]
    input: Input,
}

impl Stability {
    pub fn run(self, session: &Session) -> Result<()> {
        session.answer(Command::Stability(StabilityTest::default()), Some(&self.input))
    }
}
