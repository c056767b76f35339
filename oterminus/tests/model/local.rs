//! A request stays on this machine unless a setting lets it go.

use serde_json::json;

use crate::mock::*;

const ALLOW: (&str, &str) = ("OTERMINUS_ALLOW_REMOTE_MODEL", "true");

fn pwd() -> Answer {
    says(run("pwd", json!({})))
}

#[test]
fn the_host_may_be_spelled_as_for_ollama() {
    let mock = Mock::new([pwd()]);
    for (spelling, path) in [
        (":PORT", "/api/chat"),
        ("0.0.0.0:PORT", "/api/chat"),
        (" \"127.0.0.1:PORT\" ", "/api/chat"),
        ("http://127.0.0.1:PORT/llm/", "/llm/api/chat"),
    ] {
        let host = spelling.replace("PORT", &mock.port.to_string());
        let plan = mock.world().with(&[("OLLAMA_HOST", &host)]).plan(REQUEST);
        assert_eq!((&plan["decision"], &plan["warnings"]), (&json!("accepted"), &json!([])), "{host}");
        assert_eq!(mock.chats().pop().unwrap().path, path);
    }
}

#[test]
fn a_server_that_is_not_on_loopback_needs_the_setting_and_warns() {
    let mock = Mock::new([pwd()]);
    // `0` does not name loopback, yet the system delivers it there, so the test stays on its mock.
    let world = mock.world().with(&[("OLLAMA_HOST", &format!("0:{}", mock.port))]);
    assert_stops(&world, 2, "OTERMINUS_ALLOW_REMOTE_MODEL");
    assert_eq!(world.run(&["models"]).code, 1);
    assert!(mock.calls().is_empty());

    let plan = world.with(&[ALLOW]).plan(REQUEST);
    assert_eq!(plan["decision"], "accepted");
    assert!(said(&plan["warnings"]).contains("leave this machine"), "{plan}");
}

#[test]
fn a_cloud_model_needs_the_setting_and_warns() {
    let models =
        json!([{"name": "big:cloud"}, {"name": "big:9b-cloud"}, {"name": "mine:latest", "remote_host": "x"}]);
    for name in ["big:cloud", "big:9B-Cloud", "mine", "Mine:latest"] {
        for (planner, answer) in [("ollama", pwd()), ("openai", completes(run("pwd", json!({})), "stop"))] {
            let mock = Mock::listing(tags(models.clone()), [answer]);
            let world = mock.world().with(&[("OTERMINUS_MODEL", name), ("OTERMINUS_PLANNER", planner)]);
            assert_stops(&world, 2, "is a cloud model");
            assert!(mock.chats().is_empty());

            let plan = world.with(&[ALLOW]).plan(REQUEST);
            assert!(said(&plan["warnings"]).contains("is a cloud model"), "{plan}");
        }
    }
}

#[test]
fn a_server_that_fails_to_say_where_a_model_runs_is_not_asked() {
    let mock = Mock::listing(http(500, json!({"error": "busy"})), [pwd()]);
    assert_stops(&mock.world().with(&[("OTERMINUS_PLANNER", "openai")]), 2, "busy");
    assert!(mock.chats().is_empty());
}

#[test]
fn no_proxy_is_used_for_loopback() {
    let (mock, proxy) = (Mock::new([pwd()]), Mock::new([pwd()]));
    let address = proxy.address();
    let names = ["http_proxy", "HTTP_PROXY", "ALL_PROXY", "all_proxy", "HTTPS_PROXY"];
    let plan = mock.world().with(&names.map(|name| (name, address.as_str()))).plan(REQUEST);
    assert_eq!(plan["decision"], "accepted");
    assert!(proxy.calls().is_empty());
}

#[test]
fn no_redirect_is_followed() {
    let target = Mock::new([pwd()]);
    for status in [302, 307] {
        let head =
            format!("HTTP/1.1 {status} X\r\nLocation: {}/api/chat\r\nContent-Length: 0", target.address());
        let mock = Mock::new([Answer::Bytes(format!("{head}\r\n\r\n").into())]);
        assert_stops(&mock.world(), 2, "no redirect is followed");
    }
    assert!(target.calls().is_empty());
}

#[test]
fn a_dotenv_file_cannot_choose_the_server() {
    let (mock, other) = (Mock::new([pwd()]), Mock::new([pwd()]));
    let mut world = mock.world();
    world.env.retain(|(name, _)| name != "OLLAMA_HOST");
    world.write(world.home.join(".oterminus/config.json"), json!({"model_host": mock.address()}).to_string());
    world.write(".env", format!("OLLAMA_HOST={}\n", other.address()));
    assert_eq!(world.plan(REQUEST)["decision"], "accepted");
    assert!(other.calls().is_empty());
}

#[test]
fn nothing_of_the_folder_is_sent() {
    let mock = Mock::new([says("prose"), says(run("cat", json!({"paths": ["diary.txt"]})))]);
    let world = mock.world();
    world.write("diary.txt", "quince marmalade");
    world.write("unmentioned.txt", "");
    assert_eq!(world.run(&["--yes", &format!("{REQUEST} in diary.txt")]).stdout, "quince marmalade");
    let sent = format!("{:?}", mock.calls());
    assert!(sent.contains("diary.txt"));
    for private in ["quince", "unmentioned", world.base.to_str().unwrap()] {
        assert!(!sent.contains(private), "{private}");
    }
}

#[test]
#[cfg(not(feature = "https"))]
fn https_names_its_feature() {
    let mock = Mock::new([pwd()]);
    let world = mock.world().with(&[("OLLAMA_HOST", &format!("https://127.0.0.1:{}", mock.port))]);
    assert_stops(&world, 2, "--features https");
}

#[test]
#[cfg(feature = "https")]
fn https_starts_with_a_handshake() {
    use std::io::Read;
    const HANDSHAKE: u8 = 22;
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let server = std::thread::spawn(move || {
        let mut first = [0];
        listener.accept().unwrap().0.read_exact(&mut first).map(|()| first).ok()
    });
    let ran = Mock::new([]).world().with(&[("OLLAMA_HOST", &format!("https://{address}"))]).run(&["models"]);
    // If nothing called, this ends the server's wait.
    drop(std::net::TcpStream::connect(address));
    assert_eq!((ran.code, server.join().unwrap()), (1, Some([HANDSHAKE])), "{ran:?}");
}
