use super::*;

#[derive(Pack)]
#[pack(id = "process", disabled_in(beginner))]
pub struct ProcessPack;

/// See which processes run, and which files and ports they hold.
#[derive(Capability)]
#[capability(id = "process_inspection", label = "Process inspection", pack = ProcessPack)]
pub struct ProcessInspection;

choice! {
    /// The dashless forms that people know. None has `e`, which prints environments.
    pub enum PsStyle { Aux = "aux", Ax = "ax", Auxww = "auxww", Ux = "ux" }
}

choice! {
    pub enum PsOrder { Memory = "-%mem" | "-pmem" | "-rss" | "memory", Cpu = "-%cpu" | "-pcpu" | "cpu" }
}

word! {
    pub struct PsColumns(Text, "column names such as `pid,comm`", |text| {
        let is_allowed = |c: char| c.is_ascii_lowercase() || "%=".contains(c);
        text.split(',').all(|name| !name.is_empty() && name.chars().all(is_allowed))
    })
}

/// List processes.
#[derive(Command)]
#[command(name = "ps", capability = ProcessInspection, risk = safe, maturity = structured, custom)]
#[command(unset = "PS_PERSONALITY PS_FORMAT CMD_ENV")]
#[form(rows = "", header)]
#[phrase("process|pid|process_id number|id? {pid}, !file, !port, !top", full_format)]
#[phrase(
    "process|program|running|task, by|of|for|user|as|belong_to user? {user:word}, \
     user|owner|belong|root|by|as, !memory, !cpu",
    full_format
)]
#[phrase(
    "all|every process, memory, !most|biggest|first",
    all_processes,
    columns = "pid,user,%mem,rss,comm",
    sort = "-%mem"
)]
#[phrase(
    "all|every process, cpu, !most|biggest|first",
    all_processes,
    columns = "pid,user,%cpu,comm",
    sort = "-%cpu"
)]
#[phrase(
    "process|program|app|task|what|who|hog|consumer, memory, process|program|app|task|hog|consumer|most|\
     biggest|eat",
    style = "aux",
    sort = "-%mem"
)]
#[phrase(
    "process|program|app|task|what|who|hog|consumer, cpu, process|program|app|task|hog|consumer|most|\
     biggest|eat",
    style = "aux",
    sort = "-%cpu"
)]
#[phrase("what|who using|taking .. memory", style = "aux", sort = "-%mem")]
#[phrase("what|who using|taking|loading .. cpu", style = "aux", sort = "-%cpu")]
#[phrase("processes|process_list|process_table|every_process|all_process, !count", style = "aux")]
#[phrase("what|program|everything|app|task, running", style = "aux")]
#[phrase("process, running, !count", style = "aux")]
#[phrase("count, process|program|task, !user, !by", all_processes, columns = "pid=")]
#[words(
    "process running active machine detail use most sort order biggest highest top hungry heavy full every \
     everything user owner by belong started name program up format descending first command more"
)]
#[example("which processes use the most memory", "ps aux --sort=-%mem | head -n 11")]
#[example("ps aux")]
#[refuses("ps auxe")]
#[says(
    "List [the process {pid}|the processes of {user}|{all_processes?}every process|{style?}every process|\
     the processes of this terminal][{sort=-%mem}, by memory|{sort=-%cpu}, by use of the processor]\
     [{full_format?}][{columns?}]"
)]
pub struct Ps {
    /// A BSD-style listing, such as `aux`.
    #[operand]
    style: Option<PsStyle>,
    /// Every process.
    #[flag("-A", "-e")]
    all_processes: bool,
    /// Show owners and full commands.
    #[flag("-f")]
    full_format: bool,
    /// Only this user's.
    #[flag("-u")]
    user: Option<Identifier>,
    /// Only this process.
    #[flag("-p")]
    pid: Option<Pid>,
    /// Show these columns.
    #[flag("-o")]
    columns: Option<PsColumns>,
    /// Heaviest first, by `-%mem` or `-%cpu`.
    #[flag("--sort")]
    sort: Option<PsOrder>,
}

impl Rules for Ps {
    fn usual_rows(&self) -> Option<u64> {
        (self.sort.is_some() && !self.all_processes).then_some(10)
    }

    fn adapt(&self, site: &Site, mut argv: Vec<OsString>) -> Result<Vec<OsString>, String> {
        if let (Platform::Darwin, Some(order), Some(last)) = (site.platform, self.sort, argv.last_mut()) {
            *last = if order == PsOrder::Memory { "-m" } else { "-r" }.into();
        }
        Ok(argv)
    }
}

/// Find processes by name.
#[derive(Command)]
#[command(name = "pgrep", capability = ProcessInspection, risk = safe, maturity = structured, custom)]
#[form(rows = "")]
#[phrase("{pattern:program} process|pid|process_id|instance, !file, !is .. running", list_names)]
#[phrase("process|pid|process_id|pgrep .. named|matching|contain|of|for {pattern:program}", list_names)]
#[words(
    "process running machine find name id pid whether instance under command line background up matching \
     job program app service"
)]
#[example("what is the pid of nginx", "pgrep -l nginx")]
#[refuses("pgrep --signal 9 nginx")]
#[says(
    "Find the processes [{full_command?}whose command line|whose name] [{exact?}is|matches] {pattern}\
     [{ignore_case?}, in any case][, of {user}][{list_names?}][{list_full?}]"
)]
pub struct Pgrep {
    /// Match the whole command line.
    #[flag("-f", "--full")]
    full_command: bool,
    /// Show names too.
    #[flag("-l", "--list-name")]
    list_names: bool,
    /// Show whole command lines.
    #[flag("-a", "--list-full", platforms(linux))]
    list_full: bool,
    /// Ignore case.
    #[flag("-i", "--ignore-case")]
    ignore_case: bool,
    /// Match the name exactly.
    #[flag("-x", "--exact")]
    exact: bool,
    /// Only this user's.
    #[flag("-u", "--euid")]
    user: Option<Identifier>,
    /// The name, as a regular expression.
    #[operand(ask = "Which program?")]
    pattern: Name,
}

impl Rules for Pgrep {
    fn cautions(&self, site: &Site) -> Vec<String> {
        let finds_us = self.full_command && site.platform == Platform::Linux;
        Vec::from_iter(
            finds_us
                .then(|| "`-f` may match OTerminus's own command line. `processes --named` does not.".into()),
        )
    }
}

word! {
    /// Host names are left out, since they would be looked up in DNS.
    pub struct Sockets(Text, "a protocol and port such as `:8080` or `tcp:22`", |text| {
        let (protocol, port) = text.split_once(':').unwrap_or((text, "0"));
        ["", "4", "6", "tcp", "udp"].contains(&protocol.to_lowercase().as_str())
            && port.parse::<u16>().is_ok()
    })
}

choice! {
    pub enum SocketState { Listen = "TCP:LISTEN" | "tcp:listen", Established = "TCP:ESTABLISHED" }
}

/// List open files and sockets.
#[derive(Command)]
#[command(name = "lsof", capability = ProcessInspection, risk = safe, maturity = structured)]
#[command(hardening = "-n")]
#[command(inspects_processes)]
#[phrase("port|on number? {network:port}, port|listen|bound|running, !^ open port")]
#[phrase("open|hold|handle|descriptor|fd|lsof, process|pid|process_id number|id? {pid}")]
#[phrase(
    "process|who|program|what|anything|app|anyone|something, open|hold|lock|using|writing_to|accessing, \
     {path:file}, !size, !space, !i .. open, !^ open"
)]
#[phrase("file, open, by|does {command_prefix:program}")]
#[phrase("open files $, !^ open, !deleted")]
#[phrase("deleted|unlinked|removed, file, open|held|hold|holding, !^ open", deleted)]
#[words(
    "process program app service server who use listen open hold file running anything something anyone \
     busy free taken occupied bound bind tcp owner find identify whether or keep pid machine port sit \
     already available handle but space disk"
)]
#[example("who is using port 8080", "lsof -i:8080")]
#[example("which deleted files are still open", "lsof +L1")]
#[refuses("lsof -i@example.com", "lsof -D b")]
#[note("Open files and sockets can show what other programs are working on.")]
#[says(
    "List the open [{network?}sockets|{deleted?}files that are deleted|files][ of the process {pid}]\
     [ of {command_prefix}][ of {user}][ that are {path}][{no_dns?}][{no_port_names?}]"
)]
pub struct Lsof {
    /// All of the conditions must hold, not any.
    #[flag("-a")]
    and_selectors: bool,
    /// Show addresses, not host names.
    #[flag("-n")]
    no_dns: bool,
    /// Show ports as numbers.
    #[flag("-P")]
    no_port_names: bool,
    /// Print only process ids.
    #[flag("-t")]
    terse: bool,
    /// Only files that are deleted, and so take space that no folder shows.
    #[flag("+L1")]
    deleted: bool,
    /// Only this process.
    #[flag("-p")]
    pid: Option<Pid>,
    /// Only programs whose name starts so.
    #[flag("-c")]
    command_prefix: Option<Identifier>,
    /// Only this user's.
    #[flag("-u")]
    user: Option<Identifier>,
    /// Only network sockets, or those on this port.
    #[flag("-i", optional_value)]
    network: Option<Sockets>,
    /// Only sockets in this state.
    #[flag("-s", optional_value)]
    state: Option<SocketState>,
    /// Only this file.
    #[operand]
    path: Option<ReadPath>,
}

/// List network sockets.
#[derive(Command)]
#[command(name = "ss", capability = ProcessInspection, risk = safe, maturity = structured, platforms(linux))]
#[command(inspects_processes)]
#[form(rows = "", header)]
#[phrase(
    "port|socket|service|what|anything|program|process, listen, !tcp, !udp",
    tcp,
    udp,
    listening,
    processes,
    numeric
)]
#[phrase("port, open|use|busy|taken|exposed, !tcp, !udp", tcp, udp, listening, processes, numeric)]
#[phrase("listen|open|port, tcp|udp, !connection", listening, processes, numeric)]
#[phrase("connection|established|socket, !listen", tcp, processes, numeric)]
#[words(
    "port socket open network machine process program service active established connection listen use \
     incoming number owner along"
)]
#[example("which ports are listening", "ss -tulpn")]
#[refuses("ss -K", "ss -D out")]
#[says(
    "[{summary?}Sum up|List] the[{listening?} listening][{tcp?}{udp?} TCP and UDP|{tcp?} TCP|\
     {udp?} UDP] sockets[{processes?}, each with its process][{numeric?}]"
)]
pub struct Ss {
    /// TCP sockets.
    #[flag("-t", "--tcp")]
    #[cue("tcp")]
    tcp: bool,
    /// UDP sockets.
    #[flag("-u", "--udp")]
    #[cue("udp")]
    udp: bool,
    /// Only those that listen.
    #[flag("-l", "--listening")]
    listening: bool,
    /// Those that listen, and the rest.
    #[flag("-a", "--all")]
    all: bool,
    /// Show each one's process.
    #[flag("-p", "--processes")]
    processes: bool,
    /// Show ports as numbers.
    #[flag("-n", "--numeric")]
    numeric: bool,
    /// Only the totals.
    #[flag("-s", "--summary")]
    #[cue("summary|statistics")]
    summary: bool,
}
