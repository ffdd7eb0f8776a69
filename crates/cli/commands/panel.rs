use crate::input::Input;
use crate::output::Session;
use clap::Args;
use coint::{Command, PanelTest, Result};

#[derive(Args)]
pub struct Panel {
    #[command(flatten)]
    input: Input,
}

impl Panel {
    pub fn run(self, session: &Session) -> Result<()> {
        session.answer(Command::Panel(PanelTest::default()), Some(&self.input))
    }
}
