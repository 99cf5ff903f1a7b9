/* Webhooks, called on receivers that the tests open on loopback. */
#include "tests/support/stand_in.h"

#include <gnutls/gnutls.h>

#include <gnutls/crypto.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

struct receiver {
    int socket, port;
};

static struct receiver listen_on_loopback(void)
{
    struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    cr_assert(!bind(listener, (struct sockaddr *)&address, size) && !listen(listener, 8) &&
              !getsockname(listener, (struct sockaddr *)&address, &size));

    return (struct receiver){ listener, ntohs(address.sin_port) };
}

static bool is_called(struct receiver receiver, int within_ms)
{
    return poll(&(struct pollfd){ .fd = receiver.socket, .events = POLLIN }, 1, within_ms) == 1;
}

static const char *answer_call(struct receiver receiver, const char *status)
{
    cr_assert(is_called(receiver, 60000), "no call came");
    int connection = accept4(receiver.socket, NULL, NULL, SOCK_CLOEXEC);
    dprintf(connection, "HTTP/1.1 %s\r\nContent-Length: 0\r\n\r\n", status);
    const char *request = read_until(connection, NULL);
    close(connection);
    return request;
}

static void expect_signed(const char *request, const char *secret)
{
    const char *stamp = strstr(request, "Vergence-Timestamp: "), *body = strstr(request, "\r\n\r\n");
    cr_assert(stamp && body, "%s", request);
    long sent_s = strtol(strchr(stamp, ' '), NULL, 10);
    cr_expect(labs(sent_s - time(NULL)) < 120);

    const char *text = text_of("%ld.%s", sent_s, body + 4), *header = "Vergence-Signature: sha256=";
    uint8_t mac[32];
    gnutls_hmac_fast(GNUTLS_MAC_SHA256, secret, strcspn(secret, "\n"), text, strlen(text), mac);
    for (size_t i = 0; i < sizeof mac; i++)
        header = text_of("%s%02x", header, mac[i]);
    cr_expect(strstr(request, header), "%s", request);
}

static const char *request_with(const char *url)
{
    return stand_in_request(":", text_of(", \"webhook\": \"%s\"", url));
}

Test(webhooks, a_call_is_signed_and_retried_across_a_restart_past_any_redirect_or_proxy)
{
    struct receiver receiver = listen_on_loopback(), elsewhere = listen_on_loopback();
    struct daemon daemon = {
        .wrapper = { "env", "no_proxy=", "NO_PROXY=", text_of("http_proxy=http://127.0.0.1:%d", elsewhere.port) }
    };
    stand_in_start(&daemon, (struct footage){ .frames = 2 });

    const char *id =
        daemon_submit(&daemon, .json = request_with(text_of("http://localhost:%d/qc?key=s3cret", receiver.port)));
    const char *first = answer_call(receiver, text_of("307 Moved\r\nLocation: http://127.0.0.1:%d/", elsewhere.port));
    cr_expect(strstr(first, "POST /qc?key=s3cret ") && strstr(first, id) && strstr(first, "\"state\":\"done\""));
    expect_signed(first, read_text(scratch("state/webhook-secret")));
    daemon_await_log(&daemon, "redirects are not followed");
    daemon_stop(&daemon);
    cr_expect(!is_stored(daemon.log, "s3cret"));

    daemon_start(&daemon);
    const char *second = answer_call(receiver, "204 No Content");
    expect_signed(second, read_text(scratch("state/webhook-secret")));
    cr_expect_str_eq(strstr(first, "\r\n\r\n"), strstr(second, "\r\n\r\n"));
    json_t *job = await_text(&daemon, id, "webhook.state", "delivered");
    cr_expect(number_at(job, "webhook.attempts") == 2 && !strstr(text_at(job, "options.webhook"), "s3cret"));
    cr_expect(!is_called(elsewhere, 0) && !is_called(receiver, 0));

    daemon_stop(&daemon);
}

Test(webhooks, a_verdict_that_comes_late_is_told_in_a_second_call_even_while_the_first_is_under_way)
{
    struct receiver receiver = listen_on_loopback();
    mkdir(scratch("profiles"), 0700);
    const char *profile = write_text(scratch("profiles/house.conf"), "description = house");
    struct daemon daemon = { .words = { "--profile-dir", scratch("profiles") } };
    stand_in_start(&daemon, (struct footage){ .frames = 2 });

    const char *members = text_of(", \"profile\": \"house\", \"webhook\": \"http://127.0.0.1:%d/\"", receiver.port);
    daemon_submit(&daemon, .json = stand_in_request("gate go", members));
    write_text(profile, "no such rule {");
    open_gate("go");
    cr_assert(is_called(receiver, 60000));

    write_text(profile, "description = house");
    daemon_await_log(&daemon, "judged after its end");
    cr_expect(strstr(answer_call(receiver, "200 OK"), "\"verdict\":null"));
    cr_expect(strstr(answer_call(receiver, "200 OK"), "\"verdict\":\""));
    daemon_stop(&daemon);
}

Test(webhooks, a_waiver_brings_another_call_only_if_it_changes_the_verdict)
{
    struct receiver receiver = listen_on_loopback();
    struct daemon daemon = { 0 };
    stand_in_start(&daemon, (struct footage){ .frames = 10 });

    /* The first five frames then lie at -4.5 %, which fails on a TV. */
    const char *members = text_of(", \"shift_percent\": -1, \"webhook\": \"http://127.0.0.1:%d/\"", receiver.port);
    const char *id = daemon_submit(&daemon, .json = stand_in_request(":", members));
    cr_expect(strstr(answer_call(receiver, "200 OK"), "\"verdict\":\"fail\""));
    await_text(&daemon, id, "webhook.state", "delivered");

    const char *path = text_of("/v1/jobs/%s/waivers?type=too-near&first_frame=0&last_frame=4&note=meant", id);
    cr_assert_eq(daemon_call(&daemon, text_of("%s&up_to=-4", path), "POST").status, 201);
    cr_expect_str_eq(text_at(daemon_get(&daemon, "/v1/jobs/%s", id), "webhook.state"), "delivered");

    cr_assert_eq(daemon_call(&daemon, text_of("%s&up_to=-5", path), "POST").status, 201);
    cr_expect(!strstr(answer_call(receiver, "200 OK"), "\"verdict\":\"fail\""));
    daemon_stop(&daemon);
}

Test(webhooks, the_address_rules_hold_at_submission_and_again_when_connecting)
{
    struct receiver receiver = listen_on_loopback();
    struct daemon daemon = { .words = { "--allowed-host", "127.0.0.9" } };
    stand_in_start(&daemon, (struct footage){ .frames = 2 });

    const char *const refused[][2] = { { text_of("http://127.0.0.1:%d/", receiver.port), "address-refused" },
                                       { text_of("http://ann:pw@localhost:%d/", receiver.port), "bad-option" },
                                       { text_of("ftp://localhost:%d/", receiver.port), "bad-option" } };
    for (int i = 0; i < 3; i++)
        cr_expect_str_eq(text_at(daemon_call(&daemon, "/v1/jobs", .json = request_with(refused[i][0])).json, "code"),
                         refused[i][1]);
    const char *id = daemon_submit(&daemon, .json = request_with(text_of("http://localhost:%d/", receiver.port)));
    cr_expect(strstr(text_at(await_text(&daemon, id, "webhook.state", "failed"), "webhook.detail"), "allowed"));
    cr_expect(!is_called(receiver, 0));

    daemon_stop(&daemon);
}

Test(webhooks, a_receiver_that_never_answers_holds_up_neither_jobs_nor_a_stop)
{
    struct receiver receiver = listen_on_loopback();
    struct daemon daemon = { .wrapper = { "env", "UV_THREADPOOL_SIZE=4" } };
    stand_in_start(&daemon, (struct footage){ .frames = 2 });

    const char *request = request_with(text_of("http://127.0.0.1:%d/", receiver.port)), *first = NULL;
    for (int i = 0; i < 6; i++) {
        const char *id = daemon_submit(&daemon, .json = request);
        first = first ? first : id;
        assert_complete(&daemon, id, 2);
    }
    cr_expect(is_called(receiver, 60000));
    cr_expect(number_at(daemon_get(&daemon, "/v1/jobs/%s", first), "webhook.attempts") == 0);

    daemon_stop(&daemon);
}
