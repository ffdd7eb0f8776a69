use crate::output::Session;
use clap::{Args, CommandFactory};
use coint::Result;

#[derive(Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, session: &Session) -> Result<()> {
        session.check(&Default::default())?;
        let mut script = vec![];
        clap_complete::generate(self.shell, &mut crate::Cli::command(), "coint", &mut script);
        session.write(&[], |out| out.write_all(&script))
    }
}

#[derive(Args)]
pub struct Man {
    /// The command whose page to print, such as `rank` or `table johansen` [default: the overview]
    command: Vec<String>,
}

impl Man {
    pub fn run(self, session: &Session) -> Result<()> {
        session.check(&Default::default())?;
        let mut root = crate::Cli::command();
        root.build();
        let page = self.command.iter().try_fold(&root, |page, name| page.find_subcommand(name));
        let page = page.ok_or_else(|| {
            coint::Error::usage(format!("there is no command `{}`", self.command.join(" ")), "see coint --help")
        })?;
        session.write(&[], |out| clap_mangen::Man::new(page.clone()).render(out))
    }
}
