/* Tokens, cookies, and the router. */
#include "api/http/routes.h"
#include "tests/support/daemon.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/stat.h>

#define NO_JOB "/v1/jobs/00000000-0000-4000-8000-000000000000"

static struct daemon service;

static void start(void)
{
    service = (struct daemon){ .words = { "--worker-program", idle_worker() } };
    daemon_start(&service);
}

static void stop(void)
{
    daemon_stop(&service);
    cr_expect(!strstr(read_text(service.log), service.token), "the token is in the log");
}

TestSuite(http_access, .init = start);

static const char *example_path(const struct vg_route *route)
{
    const char *path = route->pattern;
    for (const char *brace; (brace = strchr(path, '{'));)
        path = text_of("%.*s%s%s", (int)(brace - path), path, brace[1] == 'v' ? route->views->name : "0",
                       strchr(brace, '}') + 1);
    return path;
}

static struct outcome token_command(const char *flag, const char *name, const char *more)
{
    return run(built_path("vergenced"), "--state-dir", service.state_dir, flag, name, more);
}

static const char *first_line(const char *text)
{
    return text_of("%.*s", (int)strcspn(text, "\n"), text);
}

static const char *cookie_from(struct reply reply)
{
    const char *cookie = header_of(reply, "Set-Cookie");
    cr_expect(strstr(cookie, "; HttpOnly") && strstr(cookie, "; SameSite=Strict"), "%s", cookie);
    return text_of("Cookie: %.*s", (int)strcspn(cookie, ";"), cookie);
}

Test(http_access, only_health_and_the_dashboards_files_are_served_without_a_token)
{
    const char *reader = first_line(token_command("--add-token", "reader", "--read-only").out);
    for (const struct vg_route *route = vg_routes; route->method; route++) {
        const char *path = example_path(route);
        bool open = !strcmp(path, "/") || !strncmp(path, "/assets/", strlen("/assets/")) || !strcmp(path, "/v1/health");
        bool changes = strcmp(route->method, "GET") != 0 && strcmp(path, "/v1/session") != 0;

        struct reply none = daemon_call(&service, path, route->method, .token = "");
        struct reply wrong = daemon_call(&service, path, route->method, .token = service.token + 1);
        cr_expect((none.status == 401) == !open && (wrong.status == 401) == !open, "%s %s", route->method, path);
        cr_expect((daemon_call(&service, path, route->method, .token = reader).status == 403) == changes, "%s", path);
    }

    struct reply unknown = daemon_call(&service, "/v1/nothing", .token = "");
    expect_problem(unknown, 401, "Authorization: Bearer");
    cr_expect(strstr(header_of(unknown, "WWW-Authenticate"), "Bearer") != NULL);
    stop();
}

Test(http_access, the_router_derives_404_405_and_head_and_names_a_bad_query)
{
    expect_problem(daemon_call(&service, "/v1/job"), 404, "/v1/job");
    expect_problem(daemon_call(&service, NO_JOB), 404, "no job");
    expect_problem(daemon_call(&service, NO_JOB "/../../../token"), 404, "nothing");
    expect_problem(daemon_call(&service, "/assets/..%2Ftoken"), 404, "no file");
    expect_problem(daemon_call(&service, NO_JOB "/frames/-1/zones.png"), 404, "nothing");
    expect_problem(daemon_call(&service, "/v1/%ff"), 404, "\xef\xbf\xbd");

    struct reply put = daemon_call(&service, "/v1/jobs", "PUT");
    expect_problem(put, 405, "-X POST");
    cr_expect(!strcmp(header_of(put, "Allow"), "POST, GET, HEAD"));

    expect_problem(daemon_call(&service, "/v1/jobs?stat=done"), 400, "\"stat\"");
    expect_problem(daemon_call(&service, "/v1/jobs?limit=1&limit=2"), 400, "limit is given twice");
    expect_problem(daemon_call(&service, "/v1/jobs?limit=0"), 400, "limit");
    expect_problem(daemon_call(&service, "/v1/jobs?search=a%00b"), 400, "search");
    expect_problem(daemon_call(&service, NO_JOB "/frames?width=20"), 400, "\"width\"");
    cr_expect(daemon_call(&service, "/v1/jobs?&state=DONE&").status == 200);

    struct reply get = daemon_call(&service, "/v1/screens"), head = daemon_call(&service, "/v1/screens", "HEAD");
    cr_expect(head.status == 200 && head.size == 0 && strtoul(header_of(head, "Content-Length"), NULL, 10) == get.size);
    cr_expect(number_at(get.json, "screens.2.viewing.limits_percent.divergence") == 0.63); /* 63 mm of 10 m */
    cr_expect(!strcmp(header_of(get, "X-Content-Type-Options"), "nosniff"));
    cr_expect(strstr(header_of(get, "Content-Security-Policy"), "default-src 'none'") != NULL);
    stop();
}

Test(http_access, the_dashboard_is_served_from_the_program_under_a_strict_policy)
{
    struct reply page = daemon_call(&service, "/?from=mail", .token = "");
    const char *policy = header_of(page, "Content-Security-Policy");
    cr_expect(!strcmp(page.body, read_text(source_path("api/dashboard/index.html"))));
    cr_expect(strstr(policy, "default-src 'none'; script-src 'self';") && !strstr(policy, "unsafe"), "%s", policy);

    struct reply script = daemon_call(&service, "/assets/main.js", .token = "");
    const char *if_none_match = text_of("If-None-Match: %s", header_of(script, "ETag"));
    cr_expect(!strcmp(script.body, read_text(source_path("api/dashboard/main.js"))));
    cr_expect(!strcmp(header_of(script, "Content-Type"), "text/javascript; charset=utf-8"));
    cr_expect(daemon_call(&service, "/assets/main.js", .headers = { if_none_match }).status == 304);
    cr_expect(daemon_call(&service, "/assets/app/api.js", .headers = { if_none_match }).status == 200);
    stop();
}

Test(http_access, a_browser_signs_in_by_redirect_and_changes_things_only_from_our_origin)
{
    struct reply failed = daemon_call(&service, "/?token=wrong", .token = "");
    cr_expect(failed.status == 303 && !*header_of(failed, "Set-Cookie") && !strstr(failed.headers, "wrong"));

    struct reply reply = daemon_call(&service, text_of("/?token=%s", service.token), .token = "");
    cr_expect(reply.status == 303 && !strcmp(header_of(reply, "Location"), "/") &&
              !strstr(reply.headers, service.token));

    const char *cookie = cookie_from(reply), *ours = text_of("Origin: %s", service.url);
    cr_expect(!strcmp(text_at(daemon_call(&service, "/v1/session", .token = "", .headers = { cookie }).json, "name"),
                      "admin"));
    cr_expect(!strcmp(cookie, cookie_from(daemon_call(&service, "/v1/session", "POST"))));

    const struct {
        const char *first, *second;
        int status; /* 404 means that it was let in */
    } cases[] = {
        { ours, NULL, 404 },
        { "Sec-Fetch-Site: same-origin", "Origin: https://proxy.example", 404 },
        { NULL, NULL, 403 },
        { "Origin: null", NULL, 403 },
        { "Origin: https://other.example", NULL, 403 },
        { "Origin: http://127.0.0.1:1", NULL, 403 },
        { text_of("%s.other.example", ours), NULL, 403 },
        { "Sec-Fetch-Site: same-site", ours, 403 },
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        reply = daemon_call(&service, NO_JOB, "DELETE", .token = "",
                            .headers = { cookie, cases[i].first, cases[i].second });
        cr_expect(reply.status == cases[i].status, "case %zu gave %d", i, reply.status);
    }

    reply = daemon_call(&service, "/v1/session", "DELETE", .token = "", .headers = { cookie, ours });
    cr_expect(reply.status == 204 && strstr(header_of(reply, "Set-Cookie"), "=; Path=/; Max-Age=0"));
    stop();
}

Test(http_access, a_token_is_stored_hashed_and_is_valid_until_it_is_revoked)
{
    struct stat status;
    cr_expect(stat(scratch("state/token"), &status) == 0 && (status.st_mode & 0777) == 0600);

    const char *token = first_line(token_command("--add-token", "farm", NULL).out);
    cr_expect(run("grep", "-rq", token, service.state_dir).status == 1);
    cr_expect(!strcmp(run("find", service.state_dir, "-perm", "/077").out, ""));
    cr_expect(strstr(token_command("--add-token", "farm", NULL).err, "already") != NULL);
    cr_expect(token_command("--add-token", "../farm", NULL).status == 2);
    cr_expect(strstr(token_command("--list-tokens", NULL, NULL).out, "\nfarm ") != NULL);

    const char *clip = write_text(scratch("clip.mp4"), "pictures");
    const char *id = daemon_submit(&service, .token = token, .file = clip);
    const char *cookie = cookie_from(daemon_call(&service, "/v1/session", "POST", .token = token));

    struct daemon as_farm = service;
    as_farm.token = token;
    int events = daemon_begin(&as_farm, "GET", text_of("/v1/jobs/%s/events", id), "Connection: close\r\n");
    read_until(events, "event: state");

    cr_expect(token_command("--revoke-token", "farm", NULL).status == 0);
    expect_problem(daemon_call(&service, "/v1/jobs", .token = token), 401, "revoked");
    expect_problem(daemon_call(&service, "/v1/jobs", .token = "", .headers = { cookie }), 401, "revoked");
    read_until(events, NULL);
    cr_expect(token_command("--revoke-token", "farm", NULL).status == 1);

    cr_expect(token_command("--revoke-token", "admin", NULL).status == 0);
    cr_expect(daemon_call(&service, "/v1/jobs").status == 401);
    cr_expect(daemon_call(&service, "/v1/jobs", .token = first_line(read_text(scratch("state/token")))).status == 200);
    stop();
}
