//! `--semantic` and `--model`, for each command that builds a bundle.

use crate::build::BuildOptions;

#[derive(clap::Args)]
pub struct SemanticArguments {
    /// Also find words by their meaning, and across languages. The first such build downloads a model, and takes some minutes
    #[arg(long)]
    semantic: bool,
    /// The sentence-transformers model for --semantic, which it implies: a name on Hugging Face, or a folder
    /// [default: paraphrase-multilingual-MiniLM-L12-v2]
    #[arg(long, value_name = "NAME|DIR")]
    model: Option<String>,
}

impl SemanticArguments {
    /// The flags add to what the settings say.
    pub fn add_to(&self, mut settings: BuildOptions) -> BuildOptions {
        if self.semantic || self.model.is_some() {
            let options = settings.index.semantic.get_or_insert_default();
            self.model.iter().for_each(|model| options.model.clone_from(model));
        }
        settings
    }
}
