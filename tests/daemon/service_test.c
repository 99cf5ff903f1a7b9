/* The running daemon: its banner, signals, TLS, connection limits, and systemd. */
#include "tests/support/daemon.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <netinet/in.h>
#include <signal.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

static struct daemon service;

static void start_with_file(const char *settings)
{
    service.words[0] = "--config";
    service.words[1] = write_text(scratch("test.conf"), settings);
    service.words[2] = "--worker-program";
    service.words[3] = idle_worker();
    daemon_start(&service);
}

static void reload(const char *settings, const char *logged)
{
    write_text(scratch("test.conf"), settings);
    kill(service.pid, SIGHUP);
    daemon_await_log(&service, logged);
}

Test(service, the_curl_line_that_it_prints_works_when_pasted)
{
    service.state_dir = scratch("new/it's $HOME");
    start_with_file("");
    const char *line = strstr(read_text(service.log), "curl ");
    struct outcome outcome = run("env", "no_proxy=*", "sh", "-c", text_of("%.*s", (int)strcspn(line, "\n"), line));
    cr_expect(!strcmp(outcome.out, "{\"jobs\":[],\"next\":null}\n"), "%s%s", outcome.out, outcome.err);

    outcome = run(built_path("vergenced"), "--state-dir", scratch("other"), "--worker-program", service.words[3],
                  "--listen", text_of("127.0.0.1:%d", service.port));
    cr_expect(outcome.status == 1 && strstr(outcome.err, "in use"), "%s", outcome.err);
    daemon_stop(&service);

    const char *token = service.token;
    daemon_start(&service);
    cr_expect(!strcmp(service.token, token));
    daemon_stop(&service);
}

Test(service, sighup_applies_good_settings_and_keeps_the_old_after_a_mistake)
{
    start_with_file("");
    const char *json = text_of("{\"clip\": \"%s\"}", write_text(scratch("clip.mov"), "pictures"));
    cr_expect(daemon_call(&service, "/v1/jobs", .json = json).status == 403);

    reload(text_of("media_root = \"%s\"\nmax_json_kb = 1\nmax_connections = 9\n", scratch(".")), "reloaded");
    cr_expect(strstr(read_text(service.log), "max_connections has changed") != NULL);

    reload("max_json_kb = 2\nworkers = -1\n", "workers cannot be");
    daemon_submit(&service, .json = json);
    expect_problem(daemon_call(&service, "/v1/jobs", .json = text_of("%1001s", json)), 413, "1 kB");
    daemon_stop(&service);
}

static const char *make_certificate(const char *name)
{
    const char *certificate = scratch("%s.pem", name), *key = scratch("%s.key", name);
    run_or_fail((const char *const[]){ "openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                                       "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=test", "-addext",
                                       "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key, NULL });
    service.certificate = certificate;
    return text_of("tls_certificate = \"%s\"\ntls_key = \"%s\"\n", certificate, key);
}

Test(service, it_serves_https_and_loads_a_renewed_certificate_on_sighup)
{
    start_with_file(make_certificate("old"));
    cr_assert(!strncmp(service.url, "https://", 8));
    cr_expect(strstr(header_of(daemon_call(&service, "/v1/session", "POST"), "Set-Cookie"), "; Secure") != NULL);
    const char *clip = write_text(scratch("clip"), text_of("%900000d", 1));
    cr_expect(run("cmp", clip, scratch("state/spool/%s/clip", daemon_submit(&service, .file = clip))).status == 0);

    reload(make_certificate("new"), "reloaded");
    daemon_get(&service, "/v1/health");
    reload(text_of("tls_certificate = \"%s\"\ntls_key = \"%s\"\n", scratch("old.pem"), scratch("new.key")),
           "not a PEM certificate and its");
    daemon_get(&service, "/v1/health");
    daemon_stop(&service);
}

Test(service, connections_past_the_limit_get_a_503)
{
    start_with_file("max_connections = 2\nidle_timeout_s = 3600\n");
    int connections[] = { daemon_connect(&service, ""), daemon_connect(&service, "") };
    struct reply reply = daemon_call(&service, "/v1/jobs");
    expect_problem(reply, 503, "max_connections");
    cr_expect(*header_of(reply, "Retry-After"));

    close(connections[0]);
    for (int tries = 0; daemon_call(&service, "/v1/jobs").status != 200;)
        poll_delay(&tries, "a free connection");
    daemon_stop(&service);
}

Test(service, a_silent_connection_is_closed)
{
    start_with_file("idle_timeout_s = 1\n");
    cr_expect(!*read_until(daemon_connect(&service, "GET /v1/hea"), NULL));
    daemon_stop(&service);
}

Test(service, sigterm_answers_waiting_requests_and_leaves_no_partial_upload)
{
    start_with_file("");
    const char *id = daemon_submit(&service, .file = write_text(scratch("clip"), "pictures"));
    int waiting = daemon_begin(&service, "GET", text_of("/v1/jobs/%s?wait=3600", id), "");
    int upload = daemon_begin(&service, "POST", "/v1/jobs", "Content-Length: 1000\r\nExpect: 100-continue\r\n");
    int events = daemon_begin(&service, "GET", text_of("/v1/jobs/%s/events", id), "");
    read_until(upload, "100 Continue");
    read_until(events, "event: state");

    daemon_stop(&service);
    cr_expect(strstr(read_until(waiting, NULL), "\"ended_at\":null") != NULL);

    daemon_start(&service);
    for (int tries = 0; strcmp(run("ls", scratch("state/spool")).out, text_of("%s\n", id)) != 0;)
        poll_delay(&tries, "the partial upload to go");
    daemon_stop(&service);
}

static int bind_or_fail(int type, const void *address, socklen_t size)
{
    int bound = socket(((const struct sockaddr *)address)->sa_family, type, 0);
    setsockopt(bound, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){ .tv_sec = 60 }, sizeof(struct timeval));
    cr_assert(bound >= 0 && bind(bound, address, size) == 0);
    return bound;
}

Test(service, it_uses_systemds_socket_and_notifies_systemd)
{
    struct sockaddr_un notify = { .sun_family = AF_UNIX };
    snprintf(notify.sun_path, sizeof notify.sun_path, "%s", scratch("notify"));
    struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    int messages = bind_or_fail(SOCK_DGRAM, &notify, sizeof notify),
        listener = bind_or_fail(SOCK_STREAM, &address, sizeof address);
    cr_assert(listen(listener, 8) == 0 &&
              getsockname(listener, (struct sockaddr *)&address, &(socklen_t){ sizeof address }) == 0);

    const char *script = text_of("LISTEN_PID=$$ LISTEN_FDS=1 WATCHDOG_USEC=3000000 exec \"$@\" 3<&%d", listener);
    service = (struct daemon){ .wrapper = { "env", text_of("NOTIFY_SOCKET=%s", notify.sun_path), "bash", "-c", script,
                                            "-" } };
    start_with_file("");
    cr_expect(service.port == ntohs(address.sin_port));
    daemon_get(&service, "/v1/jobs");
    cr_expect(strstr(read_until(messages, "WATCHDOG=1"), "READY=1") != NULL);

    kill(service.pid, SIGHUP);
    cr_expect(strstr(read_until(messages, "READY=1"), "RELOADING=1") != NULL);
    daemon_stop(&service);
    read_until(messages, "STOPPING=1");

    /* The socket stays open for the next start, so that no request is refused in between. */
    int early = daemon_begin(&service, "GET", "/v1/jobs", "");
    daemon_start(&service);
    read_until(early, "200 OK");
    daemon_stop(&service);
}
