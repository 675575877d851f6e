//! What a site allows robots: in its robots.txt, and for one page in `<meta name="robots">` or `X-Robots-Tag`.

mod pattern;
mod tags;
mod txt;

pub use pattern::Pattern;
pub use tags::RobotsDirectives;
pub use txt::RobotsTxt;

/// The name by which robots rules address Findling.
const AGENT: &str = "findling";
