//! A flag for each search option. `findling_core` defines the options, and checks their values.

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command};
use findling_core::Request;

/// A request that lacks only its query.
pub struct SearchOptions(pub Request);

impl clap::Args for SearchOptions {
    fn augment_args(command: Command) -> Command {
        command.args(Request::OPTIONS.iter().map(|option| {
            let flag = Arg::new(option.name).long(option.parameter).help(option.help).action(ArgAction::Append);
            match option.placeholder {
                Some(placeholder) => flag.value_name(placeholder),
                None => flag.num_args(0).default_missing_value("true"),
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for SearchOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut options = Self(Request::new(""));
        options.update_from_arg_matches(matches)?;
        Ok(options)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for option in Request::OPTIONS {
            for text in matches.get_many::<String>(option.name).into_iter().flatten() {
                option.set(&mut self.0, text).map_err(|error| clap::Error::raw(ErrorKind::InvalidValue, error))?;
            }
        }
        Ok(())
    }
}
