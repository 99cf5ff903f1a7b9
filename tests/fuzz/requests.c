/* What a client sends: options, the body of a submission, URLs, and ranges of bytes. */
#include "api/http/form/form.h"
#include "api/http/request/byte_range.h"
#include "api/json/json.h"
#include "api/json/region.h"
#include "api/options/options.h"
#include "api/options/viewing.h"
#include "core/util/address.h"
#include "core/util/arithmetic.h"
#include "tests/fuzz/fuzz.h"

#include <sys/param.h>

static void start_options(void)
{
    for (const struct vg_option *option = vg_options; option->name; option++) {
        FILE *file = seed_open();
        fprintf(file, "%s=%s\f{\"%s\": %g}", option->name, option->choices ? option->choices[0] : "1", option->name,
                option->high);
        fclose(file);
    }
    seed("region=0.1,0.75,0.8,0.2");
}

/* Lines of text, then JSON. What was accepted is stored and sent on, so it must be accepted again. */
static void run_options(struct input *input)
{
    struct vg_error error = { 0 };
    json_t *job = take_options(input, ~0U), *query = json_object(), *again = json_object();
    json_t *members = json_loadb((const char *)input->data, input->size, JSON_DECODE_ANY, NULL);
    accepted(vg_options_set_json(query, ~0U, members, &error), &error);

    json_t *merged = vg_options_merge(job, query);
    require(!vg_options_set_json(again, ~0U, merged, &error));
    accepted(vg_options_check_source(merged, &error), &error);

    struct vg_place region;
    if (accepted(vg_region_from_options(merged, &region, &error), &error))
        require(region.x >= 0 && region.y >= 0 && region.width >= 0 && region.height >= 0 && region.width <= 1);

    if (accepted(vg_viewing_check(merged, NULL, &error), &error)) {
        struct vg_viewing viewing = vg_viewing_from_options(merged, NULL);
        struct vg_limits limits = vg_limits_for(&viewing);
        require(limits.near_percent < 0 && limits.far_percent > 0 && isfinite(limits.divergence_percent));
    }

    json_decref(job);
    json_decref(query);
    json_decref(again);
    json_decref(members);
    json_decref(merged);
}

const struct target options_target = { "options", start_options, run_options };

enum { WITH_DOCUMENT = 4 }; /* in the first byte: the main file is JSON, as a render's is */

static void start_form(void)
{
    seed("\5{\"shots\": [], \"codec\": \"h264\"}");
    seed("\5{\"corrections\": {\"shots\": []}}");
    seed("\0bytes");
    seed("\1{\"clip\": \"/show/a.mov\", \"k\": 0.5}");
    seed("\2clip=%2Fshow%2Fa+b.mov&swap_eyes=on");
    seed("\3\7--b\r\nContent-Disposition: form-data; name=\"screen\"\r\n\r\ncinema\r\n"
         "--b\r\nContent-Disposition: form-data; name=left; filename*=utf-8''a%2Fb.MOV\r\n\r\nbytes\r\n"
         "--b\r\nContent-Disposition: form-data; name=\"right\"; filename=\"\"\r\n\r\n\r\n--b--\r\n");
}

/* The size of the pieces, then the body. A piece that begins with a star is repeated, to pass the limits on size. */
static enum vg_status feed_multipart(struct vg_form *form, struct input *input, struct vg_error *error)
{
    enum vg_status status = vg_form_open(form, "multipart/form-data; boundary=b", -1, error);
    size_t piece_size = 1 + take_byte(input);

    for (size_t at = 0; !status && at < input->size; at += piece_size) {
        const char *piece = (const char *)input->data + at;
        for (int count = *piece == '*' ? 100 : 1; !status && count > 0; count--)
            status = vg_form_feed(form, piece, MIN(piece_size, input->size - at), error);

        const char *path = form->parts.file ? vg_json_get_text(form->parts.options, form->parts.name) : NULL;
        require(!path || (strncmp(path, "spool/", 6) == 0 && !strchr(path + 6, '/')));
    }
    return status;
}

/* The type of body, then the body. */
static void run_form(struct input *input)
{
    struct vg_error error = { 0 };
    uint8_t choice = take_byte(input);
    struct vg_form form = {
        .parts = { .options = json_object(), .scopes = ~0U, .spool = "spool", .main_file = "clip" },
        .max_text_size = 1000,
        .type = choice % (VG_BODY_MULTIPART + 1),
    };
    if (choice & WITH_DOCUMENT) {
        form.parts.main_file = "corrections";
        form.document_member = "shots";
    }
    empty_folder(form.parts.spool);

    enum vg_status status = form.type == VG_BODY_MULTIPART
                                ? feed_multipart(&form, input, &error)
                                : vg_form_feed(&form, (const char *)input->data, input->size, &error);
    accepted(status ? status : vg_form_finish(&form, &error), &error);

    vg_form_close(&form);
    json_decref(form.parts.options);
}

const struct target form_target = { "form", start_form, run_form };

static void start_url(void)
{
    seed("ann\fs3cret\frig:554/3d?channel=1&token=a\f10.0.0.0/8");
    seed("ann\fa@b/c?d\f[::1]/user=a&password=b\frig");
}

/* A user, a password, the rest of a URL, and a rule for hosts. The password is wrapped in a word that the input lacks.
 * Nothing is looked up or connected to. */
static void run_url(struct input *input)
{
    static const char *const schemes[] = { "rtsp", NULL };
    if (memmem(input->data, input->size, "ZZ", 2))
        return;

    char *user = take_text(input), *password = take_text(input), *rest = take_text(input), *rule = take_text(input);
    char *urls[2];
    require(asprintf(&urls[0], "rtsp://%s:ZZ%sZZ@%s", user, password, rest) > 0);
    password[strcspn(password, "&")] = '\0';
    require(asprintf(&urls[1], "rtsp://%s?password=ZZ%sZZ&%s", rest, password, user) > 0);

    for (size_t i = 0; i < VG_COUNT(urls); i++) {
        struct vg_error error = { 0 };
        const char *const allowed[] = { vg_is_host_rule(rule) ? rule : NULL, NULL };
        char *masked = vg_url_redact(urls[i]);
        require(masked && !strstr(masked, "ZZ"));
        accepted(vg_url_check(urls[i], schemes, allowed, &error), &error);
        require(!strstr(error.detail, "ZZ"));
        free(masked);
        free(urls[i]);
    }

    free(user);
    free(password);
    free(rest);
    free(rule);
}

const struct target url_target = { "url", start_url, run_url };

static void start_range(void)
{
    seed("\144bytes=10-19");
    seed("\144Bytes= -5");
}

/* The size of a body, then a Range header. */
static void run_range(struct input *input)
{
    int size = take_byte(input);
    char *header = take_text(input);

    struct vg_byte_range range = vg_byte_range_parse(header, size);
    require(range.start >= 0 && range.start <= range.end && range.end <= size);
    require(range.type != VG_RANGE_PART || range.start < range.end);
    free(header);
}

const struct target range_target = { "range", start_range, run_range };
