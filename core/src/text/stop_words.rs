//! Words that say nothing about a topic. Rarity alone does not show them: "how" and "my" are
//! rare in a manual, and common in the questions that people put to it.

const STOP_WORDS: &str = "a about am an and any are as at be been being but by can could did do does for from had has \
    have he her his how i if in into is it its me my of on or our she should so some such than that the their them \
    then there these they this those to was we were what when where which who whom whose why will with would you your \
    а был была были было быть бы в во вы где для до его ее если есть же за зачем и из или их к как какая какие каким \
    каких какое какой каком какого какую когда ко кто куда ли мне мой можно моя мы на надо о об он она они оно от по \
    почему при с сколько со так то у чем что чтобы это этот я \
    的 了 吗 呢 吧 啊 是 在 和 与 及 或 我 你 什 么 怎 哪 什么 怎么 如何 怎样 哪些 哪个 哪里 为何 多少";

pub fn is_stop_word(form: &str) -> bool {
    STOP_WORDS.as_bytes().split(|&byte| byte == b' ').any(|word| word == form.as_bytes())
}
