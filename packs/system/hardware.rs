use super::*;

/// Describe the processor.
#[derive(Command)]
#[command(name = "lscpu", capability = SystemInspection, risk = safe, maturity = structured)]
#[command(darwin = "sysctl machdep.cpu")]
#[phrase("cpu, model|detail|spec|specification|type|kind|brand|speed|vendor, !process|use|architecture")]
#[phrase("what|which cpu, !process|use|most|load|count|architecture")]
#[words("cpu machine model name installed running")]
#[example("what processor does this machine have", "lscpu")]
pub struct Lscpu;

/// List the disks and their partitions.
#[derive(Command)]
#[command(name = "lsblk", capability = SystemInspection, risk = safe, maturity = structured)]
#[command(platforms(linux))]
#[phrase("block_device")]
#[phrase("disks|drives|partitions, !space|free|full|use|mounted|file|folder")]
#[words("machine disk partition attached connected plugged physical hard layout size")]
#[example("list the block devices", "lsblk")]
pub struct Lsblk {
    /// Show each one's file system, label and UUID.
    #[flag("-f", "--fs")]
    #[cue("uuid|label|filesystems")]
    file_systems: bool,
    /// Leave out the partitions.
    #[flag("-d", "--nodeps")]
    disks_only: bool,
    /// Show whole paths.
    #[flag("-p", "--paths")]
    paths: bool,
}

choice! {
    pub enum IpObject { Address = "address" | "addr" | "a", Link = "link" | "l", Route = "route" | "r" }
}

choice! {
    /// The one verb that changes nothing.
    pub enum IpVerb { Show = "show" | "list" }
}

/// Show this machine's addresses, interfaces or routes.
#[derive(Command)]
#[command(name = "ip", capability = SystemInspection, risk = safe, maturity = structured, platforms(linux))]
#[phrase(
    "network_interface|interfaces|network_adapter|network_card|network_address, !mac_address",
    brief,
    object = "address"
)]
#[phrase("mac_address|hardware_address", brief, object = "link")]
#[phrase("routing_table|default_gateway|default_route|my_gateway", object = "route")]
#[words("machine network interface ip address up configured")]
#[example("list the network interfaces and their addresses", "ip -br address")]
#[refuses("ip link set lo down", "ip address flush", "ip netns exec x sh", "ip -batch notes.txt address")]
pub struct Ip {
    /// One line an interface.
    #[flag("-br", "-brief")]
    brief: bool,
    /// Only IPv4.
    #[flag("-4")]
    #[cue("ipv4")]
    four: bool,
    /// `address`, `link` or `route`.
    #[operand]
    object: IpObject,
    /// `show`, which it does anyway.
    #[operand]
    verb: Option<IpVerb>,
}
