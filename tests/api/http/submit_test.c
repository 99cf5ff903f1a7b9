/* Submitting jobs over HTTP: every form of body, and every refusal. */
#include "tests/support/daemon.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define CHUNKED "Transfer-Encoding: chunked"
#define URL_ENCODED "Content-Type: application/x-www-form-urlencoded"
#define MULTIPART "Content-Type: multipart/form-data; boundary=edge"
#define PART(disposition) "--edge\r\nContent-Disposition: form-data; " disposition "\r\n\r\n"

static struct daemon service;

static void start(const char *flag, const char *value)
{
    service =
        (struct daemon){ .words = { "--worker-program", idle_worker(), "--media-root", scratch("."), flag, value } };
    daemon_start(&service);
}

/* Full of near misses for a multipart boundary. */
static const char *write_bytes(const char *name, int size)
{
    const char *path = scratch("%s", name);
    FILE *file = fopen(path, "we");
    uint64_t seed = size;
    for (int i = 0; i < size; i++)
        fputc("\r\n--\0\xff%&="[random_below(&seed, 9)], file);
    fclose(file);
    return path;
}

static void expect_spooled(const char *id, const char *name, const char *source)
{
    struct outcome outcome = run("cmp", source, scratch("state/spool/%s/%s", id, name));
    cr_expect(outcome.status == 0, "%s%s", outcome.out, outcome.err);
}

static void expect_member(const char *id, const char *path, const char *text)
{
    const char *found = text_at(daemon_get(&service, "/v1/jobs/%s", id), path);
    cr_expect(!strcmp(found, text), "%s is \"%s\", not \"%s\"", path, found, text);
}

static void await_empty_spool(void)
{
    for (int tries = 0; *run("find", scratch("state/spool"), "-mindepth", "1").out;)
        poll_delay(&tries, "the spool to be emptied");
}

static struct reply post_text(const char *header, const char *body)
{
    return daemon_call(&service, "/v1/jobs", .headers = { header }, .file = write_text(scratch("body"), body));
}

Test(http_submit, an_upload_is_stored_byte_for_byte_however_it_is_sent)
{
    start(NULL, NULL);

    /* Around the size of a batch, 256 KiB. */
    const int sizes[] = { 1, 262144, 262145, 700001 };
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        const char *clip = write_bytes("Reel 1.MOV", sizes[i]), *field = text_of("clip=@%s", clip);
        expect_spooled(daemon_submit(&service, .form = { field }), "clip.mov", clip);
        expect_spooled(daemon_submit(&service, .form = { field }, .headers = { CHUNKED }), "clip.mov", clip);
        expect_spooled(daemon_submit(&service, .file = clip), "clip", clip);
        expect_spooled(daemon_submit(&service, .file = clip, .headers = { CHUNKED, "Content-Type: video/quicktime" }),
                       "clip", clip);
    }

    const char *left = write_bytes("L.mxf", 300000), *right = write_bytes("R.mxf", 300001);
    const char *id =
        daemon_submit(&service, .form = { text_of("right=@%s", right), "screen=Cinema", text_of("left=@%s", left) });
    expect_spooled(id, "left.mxf", left);
    expect_spooled(id, "right.mxf", right);
    expect_member(id, "name", "L.mxf");
    expect_member(id, "options.screen", "cinema");

    expect_spooled(accepted_id(daemon_call(&service, "/v1/jobs?name=photo.jps", .file = left)), "clip.jps", left);
    daemon_stop(&service);
}

Test(http_submit, options_come_as_json_fields_or_query_and_a_files_name_stays_a_label)
{
    start(NULL, NULL);
    const char *clip = write_bytes("a b.mov", 10), *json = text_of("{\"clip\": \"%s\", \"screen\": \"giant\"}", clip);
    struct reply reply = daemon_call(&service, "/v1/jobs?method=sift", .json = json);
    cr_expect(!strcmp(header_of(reply, "Location"), text_of("/v1/jobs/%s", accepted_id(reply))));
    expect_member(accepted_id(reply), "options.method", "sift");
    expect_member(accepted_id(reply), "name", "a b.mov");

    expect_member(daemon_submit(&service, .json = text_of("\xef\xbb\xbf%s", json)), "options.screen", "giant");
    expect_member(accepted_id(post_text(URL_ENCODED, json)), "options.screen", "giant");
    const char *const labels[] = { "Content-Type: text/plain;charset=UTF-8", "Content-Type: video/mp4",
                                   "Content-Type:" };
    for (size_t i = 0; i < sizeof labels / sizeof *labels; i++) {
        expect_member(accepted_id(post_text(labels[i], text_of("\xef\xbb\xbf\r\n %s", json))), "options.screen",
                      "giant");
        expect_spooled(daemon_submit(&service, .file = clip, .headers = { labels[i] }), "clip", clip);
    }
    expect_problem(post_text(labels[0], "{clip: 1}"), 400, "malformed");
    expect_spooled(accepted_id(post_text(labels[1], "{clip: 1}")), "clip", scratch("body"));

    expect_spooled(daemon_submit(&service, .file = clip, .headers = { CHUNKED, URL_ENCODED }), "clip", clip);
    expect_member(accepted_id(post_text(URL_ENCODED, text_of("name=a%%26b+c&clip=%s", clip))), "name", "a&b c");
    expect_member(accepted_id(daemon_call(&service, text_of("/v1/jobs?clip=%s", scratch("a%%20b.mov")), "POST")),
                  "name", "a b.mov");

    const char *id = accepted_id(post_text(
        MULTIPART,
        PART("name=\"left\"; filename=\"\"") "\r\n" PART("name=\"screen\"; filename=\"screen\"") "monitor\r\n" PART(
            "name=\"clip\"; filename=\"../..\\caf\xe9.%04d\"") "pictures\r\n--edge--\r\n"));
    expect_spooled(id, "clip", write_text(scratch("expected"), "pictures"));
    expect_member(id, "name", "caf\xef\xbf\xbd.%04d");
    expect_member(id, "options.screen", "monitor");

    const char *first = daemon_submit(&service, .file = clip, .headers = { "Idempotency-Key: reel-1" });
    cr_expect(!strcmp(first, daemon_submit(&service, .file = clip, .headers = { "Idempotency-Key: reel-1" })));
    expect_problem(daemon_call(&service, "/v1/jobs", .json = json, .headers = { "Idempotency-Key: reel-1" }), 409,
                   first);
    daemon_stop(&service);
}

Test(http_submit, a_refusal_names_its_cause_reaches_the_client_and_leaves_no_file)
{
    start("--max-upload-mb", "2");
    const char *clip = write_bytes("clip.mov", 1500000), *field = text_of("clip=@%s", clip);
    const char *large = write_bytes("large.mov", 2000001), *empty = write_text(scratch("empty.mov"), "");
    const char *long_json = text_of("{\"name\": \"%64000d\"}", 1),
               *small = text_of("clip=@%s", write_bytes("small.mov", 9));

    const struct {
        struct call call;
        int status;
        const char *words;
    } cases[] = {
        { { "/v1/jobs", .form = { "scren=tv", field } }, 400, "scren" },
        { { "/v1/jobs", .form = { field, "k=2" } }, 400, "k cannot" },
        { { "/v1/jobs", .form = { text_of("file=@%s", clip) } }, 400, "no option \"file\"" },
        { { "/v1/jobs", .form = { text_of("clip=%9000d", 1) } }, 400, "clip=@FILE" },
        { { "/v1/jobs", .form = { small, field } }, 400, "clip is given twice" },
        { { "/v1/jobs", .form = { text_of("left=@%s", clip) } }, 400, "right is missing" },
        { { "/v1/jobs", .form = { text_of("clip=@%s", empty) } }, 400, "empty.mov, given as clip, is empty" },
        { { "/v1/jobs", .form = { field, "profile=strict" } }, 400, "strict" },
        { { "/v1/jobs?k=1", .form = { field, "k=1" } }, 400, "k is given twice" },
        { { "/v1/jobs?k=1", .json = "{\"k\": 1}" }, 400, "k is given twice" },
        { { "/v1/jobs?scren=tv", .file = clip, .headers = { "Expect:" } }, 400, "scren" },
        { { "/v1/jobs", .token = "wrong", .file = clip, .headers = { "Expect:" } }, 401, "token" },
        { { "/v1/jobs", .file = empty }, 400, "nothing to measure" },
        { { "/v1/jobs", .file = large }, 413, "2 MB" },
        { { "/v1/jobs", .file = large, .headers = { CHUNKED } }, 413, "2 MB" },
        { { "/v1/jobs", .file = clip, .headers = { "Content-Type: multipart/form-data" } }, 400, "boundary" },
        { { "/v1/jobs", .file = clip, .headers = { MULTIPART } }, 400, "malformed" },
        { { "/v1/jobs", .file = clip, .headers = { text_of("Idempotency-Key: %0256d", 1) } }, 400, "255" },
        { { "/v1/jobs", .json = "{\n\"clip\": }" }, 400, "line 2" },
        { { "/v1/jobs", .json = "[]" }, 400, "object" },
        { { "/v1/jobs", .json = long_json }, 413, "max_json_kb" },
        { { "/v1/jobs", .json = long_json, .headers = { CHUNKED } }, 413, "max_json_kb" },
        { { "/v1/jobs", .json = text_of("{\"clip\": \"%s\"}", built_path("suite")) }, 403, "media" },
        { { "/v1/verifications", .form = { text_of("model=@%s", clip) } }, 400, "image is missing" },
        { { "/v1/verifications", .form = { field } }, 400, "no option \"clip\"" },
    };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_problem(daemon_send(&service, &cases[i].call), cases[i].status, cases[i].words);

    int connection =
        daemon_begin(&service, "POST", "/v1/jobs", "Content-Length: 5000000000\r\nExpect: 100-continue\r\n");
    cr_expect(strstr(read_until(connection, "}"), "HTTP/1.1 413") != NULL);

    await_empty_spool();
    cr_expect(json_array_size(json_at(daemon_get(&service, "/v1/jobs"), "jobs")) == 0);
    daemon_stop(&service);
}

Test(http_submit, a_form_that_is_cut_anywhere_is_never_accepted)
{
    start(NULL, NULL);
    const char *form = PART("name=\"clip\"; filename=\"a\"") "pictures\r\n" PART("name=\"k\"") "0.25\r\n--edge--";
    for (int size = 1; size <= (int)strlen(form); size++) {
        struct reply reply = post_text(MULTIPART, text_of("%.*s", size, form));
        cr_expect(reply.status == (form[size] ? 400 : 202), "%d for %.*s", reply.status, size, form);
    }
    daemon_stop(&service);
}

Test(http_submit, an_abandoned_upload_leaves_no_file)
{
    start("--idle-timeout-s", "3600");
    static const char bytes[600000];
    int connection = daemon_begin(&service, "POST", "/v1/jobs", "Content-Length: 9000000\r\nExpect: 100-continue\r\n");
    read_until(connection, "100 Continue\r\n\r\n");

    cr_assert(send(connection, bytes, sizeof bytes, MSG_MORE) == sizeof bytes);
    close(connection);

    await_empty_spool();
    daemon_stop(&service);
}

static long peak_kb(void)
{
    return strtol(strstr(read_text(text_of("/proc/%d/status", service.pid)), "VmHWM:") + strlen("VmHWM:"), NULL, 10);
}

Test(http_submit, memory_does_not_grow_with_an_upload)
{
    start(NULL, NULL);
    const char *clip = write_bytes("clip.mov", 1000000), *field = text_of("clip=@%s", clip);
    daemon_submit(&service, .form = { field });

    long before_kb = peak_kb();
    cr_assert(truncate(clip, 100000000) == 0);
    daemon_submit(&service, .form = { field });
    cr_expect(peak_kb() - before_kb < 20000, "it grew by %ld kB", peak_kb() - before_kb);
    daemon_stop(&service);
}

Test(http_submit, a_full_queue_or_disk_says_when_to_try_again)
{
    start("--max-queued-jobs", "1");
    const char *clip = write_bytes("clip.mov", 10);

    struct reply reply = { .status = 202 };
    for (int i = 0; i < 1100 && reply.status == 202; i++)
        reply = daemon_call(&service, "/v1/jobs", .file = clip);
    expect_problem(reply, 429, "queue");
    cr_expect(*header_of(reply, "Retry-After"));
    daemon_stop(&service);

    start("--disk-reserve-mb", "2000000000");
    reply = daemon_call(&service, "/v1/jobs", .file = clip, .headers = { CHUNKED });
    expect_problem(reply, 503, "");
    cr_expect(!strcmp(text_at(reply.json, "code"), "disk-full") && *header_of(reply, "Retry-After"));
    daemon_stop(&service);
}
