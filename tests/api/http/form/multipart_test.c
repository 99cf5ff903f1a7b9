/* Multipart forms as different clients write them, in pieces of every size. */
#include "api/http/form/form.h"
#include "api/json/json.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define TYPE "multipart/form-data; boundary=edge"
#define DISPOSITION "Content-Disposition: form-data; "

static json_t *options;
static struct vg_error error;

static void finish(void)
{
    json_decref(options);
}

TestSuite(multipart, .fini = finish);

static enum vg_status parse(const char *type, const char *body, size_t piece_size)
{
    if (vg_json_get_text(options, "clip"))
        unlink(vg_json_get_text(options, "clip"));
    json_decref(options);
    options = json_object();

    struct vg_form form = { .parts = {
                                .options = options, .scopes = ~0U, .spool = scratch("."), .main_file = "clip" } };
    enum vg_status status = vg_form_open(&form, type, -1, &error);
    for (size_t at = 0, size = strlen(body); !status && at < size; at += piece_size)
        status = vg_form_feed(&form, body + at, MIN(piece_size, size - at), &error);
    if (!status)
        status = vg_form_finish(&form, &error);

    vg_form_close(&form);
    return status;
}

static const char *form_of(const char *headers, const char *content)
{
    return text_of("--edge\r\n%s\r\n\r\n%s\r\n--edge\r\n" DISPOSITION "name=screen\r\n\r\ngiant\r\n--edge--\r\n",
                   headers, content);
}

static void expect_upload(const char *name, const char *content)
{
    cr_expect_str_eq(vg_json_get_text(options, "name"), name);
    cr_expect_str_eq(vg_json_get_text(options, "screen"), "giant");
    cr_expect_str_eq(read_text(vg_json_get_text(options, "clip")), content);
}

Test(multipart, a_files_name_is_read_however_a_client_writes_it)
{
    static const char *const cases[][2] = {
        { "Content-Type: video/mp4\r\n" DISPOSITION "name=clip; filename=a.mp4; filename*=utf-8''a.mp4", "a.mp4" },
        { DISPOSITION "name=clip; filename=\"=?utf-8?B?w6kgMS5tcDQ=?=\"; filename*=utf-8''%C3%A9%201.mp4", "é 1.mp4" },
        { DISPOSITION "name=\"clip\"; filename*=UTF-8'fr'a+b.mov", "a+b.mov" },
        { DISPOSITION "name=clip; filename*=iso-8859-1''%E9.mov; filename=e.mov", "e.mov" },
        { DISPOSITION "filename=\"a; name=left.mov\"; name=\"clip\"", "a; name=left.mov" },
        { DISPOSITION "name=\"clip\"; filename=\"C:\\shots\\new.mov\"", "new.mov" },
        { DISPOSITION "name=\"clip\"; filename=\"a \\\"b%22.mov\"", "a \"b\".mov" },
        { "content-disposition:form-data;NAME = clip ;\r\n\tFileName = a b.mov ;", "a b.mov" },
    };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cr_assert(!parse(TYPE, form_of(cases[i][0], "pictures"), 4096), "%s: %s", cases[i][0], error.detail);
        expect_upload(cases[i][1], "pictures");
    }
}

Test(multipart, the_boundary_may_be_quoted_and_among_other_parameters)
{
    static const char *const types[] = { TYPE "; charset=UTF-8",
                                         "Multipart/Form-Data;charset=utf-8;Boundary=\"edge\"" };
    const char *form = text_of("A preamble.\r\n%sAn epilogue.", form_of(DISPOSITION "name=clip; filename=a", "b"));

    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        cr_assert(!parse(types[i], form, 4096), "%s", error.detail);
        expect_upload("a", "b");
    }
}

Test(multipart, near_misses_of_the_delimiter_are_kept_wherever_the_pieces_end)
{
    static const char ALMOST[] = "\r\n--edg";
    uint64_t seed = 1;

    for (size_t piece_size = 1; piece_size <= 200; piece_size++) {
        char content[256], *end = content;
        for (int i = 0; i < 20; i++)
            end += sprintf(end, "%.*s%s", 1 + random_below(&seed, 7), ALMOST, random_below(&seed, 4) ? "" : "x");

        cr_assert(!parse(TYPE, form_of(DISPOSITION "name=clip; filename=a", content), piece_size), "%s", error.detail);
        expect_upload("a", content);
    }
}

Test(multipart, a_malformed_form_is_refused_with_its_cause)
{
    const char *const cases[][3] = {
        { TYPE, form_of(DISPOSITION "filename=a", "b"), "has no name" },
        { TYPE, form_of(DISPOSITION "name=clip; filename=a", "b\r\n--edges\r\n\r\n"), "after the boundary" },
        { TYPE, form_of(DISPOSITION "name=clip; filename=a\r\nContent-Transfer-Encoding: BASE64", "Yg=="), "Encoding" },
        { TYPE, form_of(text_of("Note: %17000d", 1), "b"), "16 KiB" },
        { TYPE, text_of("%17000d", 1), "does not begin with the boundary" },
        { TYPE, "--edge\n" DISPOSITION "name=k\n\n1\n--edge--\n", "CRLF" },
        { text_of(TYPE "%0250d", 1), "", "longer than 250" },
        { "multipart/form-data; boundary=\"\"", "", "no boundary" },
    };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cr_expect(parse(cases[i][0], cases[i][1], 4096) == VG_BAD_REQUEST, "%s", cases[i][2]);
        cr_expect(strstr(error.detail, cases[i][2]), "%s", error.detail);
    }
}
