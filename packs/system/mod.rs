use super::*;

#[derive(Pack)]
#[pack(id = "system")]
pub struct System;

/// Facts about this machine, your account and your environment.
#[derive(Capability)]
#[capability(id = "system_inspection", label = "System inspection", pack = System)]
pub struct SystemInspection;

/// Clear the screen.
#[derive(Command)]
#[command(name = "clear", capability = SystemInspection, risk = safe, maturity = structured, raw_output)]
#[phrase("clear|wipe|clean|blank|reset, screen|terminal|console|display|window")]
#[phrase("^ cls $")]
#[words("screen terminal window text off up")]
#[example("clear the screen", "clear")]
pub struct Clear;

/// Show how full each file system is.
#[derive(Command)]
#[command(name = "df", capability = SystemInspection, risk = safe, maturity = structured)]
#[command(unset = "DF_BLOCK_SIZE")]
#[phrase(
    "free|full|running_out|running_low|out_of|enough, disk|space|filesystem, !memory, !inode",
    human_readable
)]
#[phrase("how_full, !memory, !inode", human_readable)]
#[phrase("disk|filesystem, use|space|size, !memory, !inode, !each_folder, !here, !what_is", human_readable)]
#[phrase("filesystem|mounted|df, !inode, !file, !folder", human_readable)]
#[phrase("inode, use|free|count|running_out|out_of|filesystem|disk", inodes)]
#[words(
    "disk space filesystem free use how_much much machine human readable mounted each every hard main total \
     report format hold contain here size unit almost nearly get"
)]
#[example("how much disk space is free", "df -h")]
#[refuses("df --sync")]
#[says(
    "Show how full [the file system of {paths}|each file system] is[{inodes?}, in inodes]\
     [{human_readable?}]"
)]
pub struct Df {
    /// Show sizes in K, M and G.
    #[flag("-h", "--human-readable")]
    human_readable: bool,
    /// Count in kibibytes.
    #[flag("-k")]
    kibibytes: bool,
    /// Count inodes, not bytes.
    #[flag("-i", "--inodes")]
    inodes: bool,
    /// Show each one's type.
    #[flag("-T", "--print-type", darwin = "-Y")]
    #[cue("type")]
    types: bool,
    /// Only the file systems that hold these.
    #[operand(alias = "path")]
    #[cue("{:existing}, free|full|filesystem|inode|out_of|running_out|running_low|enough")]
    #[cue("root filesystem|disk", "/")]
    paths: Vec<ReadPath>,
}

word! {
    pub struct Variable(Text, "a variable's name", |text| {
        text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    })
}

/// Print one environment variable.
#[derive(Command)]
#[command(name = "env", capability = SystemInspection, risk = safe, maturity = structured)]
#[command(program = "printenv", plain_environment)]
#[example("env HOME")]
#[refuses("env", "env A=1 id", "env sh -c id")]
#[note(
    "The whole environment may hold secrets, so only one name is taken. `env` runs `printenv`, never a \
     program that you name."
)]
#[says("Print the variable {variable}")]
pub struct Env {
    /// The variable's name.
    #[operand]
    variable: Variable,
}

/// Print one environment variable.
#[derive(Command)]
#[command(name = "printenv", capability = SystemInspection, risk = safe, maturity = structured)]
#[command(plain_environment)]
#[phrase(
    "variable|value|env|environment|echo|printenv|set_to|my|print|what_is|show|defined, \
     {variable:variable}, !^ set"
)]
#[phrase("which|what|my|default|login shell, !script, !file", variable = "SHELL")]
#[phrase(
    "where|path|what|location|print|name, home_directory|home_folder|home_dir, !in, !file, !content",
    variable = "HOME"
)]
#[words(
    "variable value env environment set defined content shell hold contain whether stored use default equal \
     point user location path"
)]
#[example("what is my PATH", "printenv PATH")]
#[refuses("printenv", "printenv HOME PATH")]
#[says("Print the variable {variable}")]
pub struct Printenv {
    /// The variable's name.
    #[operand(ask = "Which variable?")]
    variable: Variable,
}

/// Name the kernel and the hardware.
#[derive(Command)]
#[command(name = "uname", capability = SystemInspection, risk = safe, maturity = structured)]
#[phrase("kernel, !name, !all, !detail", kernel_release)]
#[phrase("kernel name, !version, !detail", kernel_name)]
#[phrase("architecture|arch|32_bit|64_bit|x86|x86_64|arm|hardware_name, !kernel, !detail", machine)]
#[phrase("os|operating_system|uname|linux|platform", all)]
#[phrase("system|machine|kernel detail", all)]
#[words(
    "kernel version release number running machine os linux use name cpu hardware type kind or 32 64 bit \
     32_bit 64_bit arm x86 architecture detail full installed operating including hostname exact x86_64 \
     aarch64 arm64 amd64"
)]
#[example("kernel version", "uname -r")]
pub struct Uname {
    /// All of the facts.
    #[flag("-a", "--all")]
    all: bool,
    /// The kernel's name.
    #[flag("-s", "--kernel-name")]
    kernel_name: bool,
    /// The machine's name.
    #[flag("-n", "--nodename")]
    node_name: bool,
    /// The kernel's release.
    #[flag("-r", "--kernel-release")]
    kernel_release: bool,
    /// The kernel's build.
    #[flag("-v", "--kernel-version")]
    kernel_version: bool,
    /// The processor's architecture.
    #[flag("-m", "--machine")]
    machine: bool,
}

/// Show where a program is installed.
#[derive(Command)]
#[command(name = "which", capability = SystemInspection, risk = safe, maturity = structured)]
#[phrase(
    "installed|binary|executable|command|program|on_my_path|in_my_path|on_path|in_path|on_the_path, \
     {commands:program}, !^ execute, !make, !run, !version, !file, !manual, !how, !help"
)]
#[phrase("have|got {commands:program}, machine|available")]
#[phrase("is {commands:program} available")]
#[phrase("path of|to|for {commands:program}")]
#[phrase("^ which {commands:program} .. use|run|get")]
#[phrase("where|wheres|locate is|does? {commands:installed}, !my, !our, !file, !folder, !in, !appear, !code")]
#[words(
    "where path full location located find machine installed binary executable command program available \
     whether live use absolute interpreter tool exist resolve somewhere even first anywhere"
)]
#[example("where is sh installed", "which sh")]
#[refuses("which ./run.sh")]
#[says("Show where {commands} is installed")]
pub struct Which {
    /// Every match, not only the first.
    #[flag("-a")]
    #[cue("all|every matching|copy|location|version|path|instance")]
    all_matches: bool,
    /// The programs.
    #[operand(required, ask = "Which program?")]
    commands: Vec<Identifier>,
}

/// Print your user name.
#[derive(Command)]
#[command(name = "whoami", capability = SystemInspection, risk = safe, maturity = structured)]
#[phrase("who_am_i|whoami|username|user_name|login_name|account_name, !and_id, !uid, !group")]
#[phrase("current|which|what|effective user|account, !id, !group, !users")]
#[phrase("i|me logged|signed|running in? as")]
#[phrase("i logged|signed in, whose|who|name|under")]
#[phrase("my user, named, !id, !group")]
#[words("user name logged signed account machine running use who effective session shell id")]
#[example("who am i", "whoami")]
pub struct Whoami;

/// Print a user's ids and groups.
#[derive(Command)]
#[command(name = "id", capability = SystemInspection, risk = safe, maturity = structured)]
#[phrase("uid|gid|user_id|group_id|my_id|user_and_group_id|identity, !name")]
#[phrase("group, i|my|user|me|account|membership|belong")]
#[words(
    "user group id uid gid belong member membership account number numeric part effective session running \
     named"
)]
#[example("which groups am I in", "id")]
pub struct Id {
    /// Only the user's id.
    #[flag("-u", "--user")]
    uid: bool,
    /// Only the main group's id.
    #[flag("-g", "--group")]
    gid: bool,
    /// Every group's id.
    #[flag("-G", "--groups")]
    groups: bool,
    /// Names, not numbers.
    #[flag("-n", "--name")]
    names: bool,
    /// Another user.
    #[operand]
    #[cue("of|for user? {:word}")]
    #[cue("user|account|does|is {:word}")]
    user: Option<Identifier>,
}

/// Print this machine's name.
#[derive(Command)]
#[command(name = "hostname", capability = SystemInspection, risk = safe, maturity = structured)]
#[phrase("hostname|host_name|fqdn")]
#[phrase("machine, name|called, !kernel, !user, !os")]
#[phrase("which|what machine .. i|this|we")]
#[phrase("my|local|machine ip", addresses)]
#[words("machine name network address logged")]
#[example("what is this machine called", "hostname")]
#[refuses("hostname other", "hostname -F name.txt")]
pub struct Hostname {
    /// Without the domain.
    #[flag("-s", "--short")]
    short: bool,
    /// With the domain.
    #[flag("-f", "--fqdn")]
    #[cue("fqdn|fully_qualified domain?")]
    qualified: bool,
    /// Its addresses instead.
    #[flag("-I", "--all-ip-addresses", platforms(linux))]
    addresses: bool,
}

/// Show how long the machine has been up, and its load.
#[derive(Command)]
#[command(name = "uptime", capability = SystemInspection, risk = safe, maturity = structured)]
#[phrase("uptime|load_average|load_avg|loadavg|system_load|cpu_load|current_load|the_load")]
#[phrase("how_long|how_much_time|since_when|how_many_days, machine|it, up|running|on|working")]
#[phrase("how_long|when|time, boot|reboot|restart|rebooted|restarted, last|since|was|did")]
#[phrase("boot_time")]
#[words(
    "machine been since last boot reboot restart without load average up running switched turned powered \
     ago time long"
)]
#[example("how long has this machine been up", "uptime")]
pub struct Uptime {
    /// In words.
    #[flag("-p", "--pretty", platforms(linux))]
    #[cue("pretty|human_readable")]
    pretty: bool,
    /// As the time that it started.
    #[flag("-s", "--since", platforms(linux))]
    #[cue("when|what_time|boot_time")]
    since: bool,
}

/// Count the processors.
#[derive(Command)]
#[command(name = "nproc", capability = SystemInspection, risk = safe, maturity = structured)]
#[command(darwin = "sysctl -n hw.ncpu")]
#[phrase("count, core|cpu|processing_unit")]
#[phrase("cores|nproc")]
#[words("cpu core machine available logical thread use process")]
#[example("how many cores do I have", "nproc")]
pub struct Nproc;

/// Show how much memory is used and free.
#[derive(Command)]
#[command(name = "free", capability = SystemInspection, risk = safe, maturity = structured, platforms(linux))]
#[phrase("memory|swap, in megabyte, !process", mebibytes)]
#[phrase("memory|swap, !process, !most, !eat, !hog, !up, !megabyte", human_readable)]
#[words(
    "memory swap free use how_much machine total amount human readable installed format statistics status \
     space physical unit gigabyte size situation"
)]
#[example("how much memory is free", "free -h")]
#[refuses("free -s 1")]
#[says("Show how much memory is used and free[{human_readable?}]")]
pub struct Free {
    /// Show sizes in K, M and G.
    #[flag("-h", "--human")]
    human_readable: bool,
    /// Count in mebibytes.
    #[flag("-m", "--mebi")]
    mebibytes: bool,
    /// Count in gibibytes.
    #[flag("-g", "--gibi")]
    gibibytes: bool,
}

word! {
    /// Any other operand would set the clock.
    pub struct DateFormat(Text, "a format that starts with `+`, such as `+%F`", |text| text.starts_with('+'))
}

/// Print the date and time.
#[derive(Command)]
#[command(name = "date", capability = SystemInspection, risk = safe, maturity = structured)]
#[phrase("date|time|clock|what_day|which_day, !set, !change, !file")]
#[phrase("epoch|unix_time|unix_timestamp", format = "+%s")]
#[words("date time today machine local day week timestamp second since unix format")]
#[example("what time is it in UTC", "date -u")]
#[example("date +%F")]
#[refuses("date -s tomorrow", "date 010100002030")]
pub struct Date {
    /// In UTC.
    #[flag("-u", "--utc")]
    #[cue("utc|gmt|universal|zulu|coordinated_universal")]
    utc: bool,
    /// Describe this time, not now.
    #[flag("-d", "--date", platforms(linux))]
    at: Option<Text>,
    /// The layout.
    #[operand]
    #[cue("iso|iso_8601|iso8601|yyyy_mm_dd", "+%F")]
    format: Option<DateFormat>,
}

/// Show a manual page.
#[derive(Command)]
#[command(name = "man", capability = SystemInspection, risk = safe, maturity = structured)]
#[command(hardening = "-P cat", unset = "MANOPT MANPAGER MANROFFOPT MANLESS BROWSER")]
#[phrase(
    "manual|man|manpage|documentation|help|docs page|entry? of|for|on|about|with command? {topic:program}"
)]
#[phrase("{topic:program} command? manual|man|manpage|documentation")]
#[phrase("^ man|manpage page? {topic:program}")]
#[phrase("how .. use {topic:program}, i|to|command")]
#[phrase("how|what does {topic:program} command? work|do")]
#[phrase("{topic:program}, its manual|manpage|man")]
#[words("page command open read provide bring_up pull_up utility tool program option explain")]
#[example("show the manual for ls", "man ls")]
#[refuses("man -P sh ls", "man ./page.1")]
#[says("Show the manual page of {topic}")]
pub struct Man {
    /// The manual's section.
    #[operand]
    #[cue("section {}")]
    section: Option<Number<1, 9>>,
    /// The command or topic.
    #[operand(ask = "Which manual page?")]
    topic: Identifier,
}
