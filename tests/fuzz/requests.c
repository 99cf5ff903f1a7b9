/* What a client sends: options, the body of a submission, and URLs. */
#include "api/http/form/form.h"
#include "api/json/json.h"
#include "api/options/options.h"
#include "core/util/address.h"
#include "core/util/arithmetic.h"
#include "tests/fuzz/fuzz.h"

static void start_options(void)
{
    for (const struct vg_option *option = vg_options; option->name; option++) {
        FILE *file = seed_open();
        fprintf(file, "%s=%s\f{\"%s\": %g}", option->name, option->choices ? option->choices[0] : "1", option->name,
                option->high);
        fclose(file);
    }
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

    struct vg_viewing viewing = vg_options_viewing(merged);
    struct vg_limits limits = vg_limits_for(&viewing);
    require(limits.near_percent < 0 && limits.far_percent > 0 && isfinite(limits.divergence_percent));

    json_decref(job);
    json_decref(query);
    json_decref(again);
    json_decref(members);
    json_decref(merged);
}

const struct target options_target = { "options", start_options, run_options };

static void start_form(void)
{
    seed("\0bytes");
    seed("\1{\"clip\": \"/show/a.mov\", \"k\": 0.5}");
    seed("\2clip=%2Fshow%2Fa+b.mov&swap_eyes=on");
    seed("\3screen\f-\fcinema\fleft\fa/b.MOV\fbytes\fright\f\f");
}

/* Names, file names and contents, as libmicrohttpd finds them in a multipart body. A field's file name is "-". */
static enum vg_status feed_parts(struct vg_parts *parts, struct input *input, struct vg_error *error)
{
    enum vg_status status = VG_OK;
    while (!status && input->size) {
        char *name = take_text(input), *file_name = take_text(input), *bytes = take_text(input);
        status = vg_part_begin(parts, name, strcmp(file_name, "-") != 0 ? file_name : NULL, error);
        /* Contents that begin with a star are repeated, to pass the limit on a field. */
        for (int piece = 0; !status && piece <= (*bytes == '*' ? 99 : 0); piece++)
            status = vg_part_append(parts, bytes, strlen(bytes), error);

        const char *path = parts->file ? vg_json_get_text(parts->options, name) : NULL;
        require(!path || (strncmp(path, "spool/", 6) == 0 && !strchr(path + 6, '/')));
        free(name);
        free(file_name);
        free(bytes);
    }
    return status;
}

/* The type of body, then the body. */
static void run_form(struct input *input)
{
    struct vg_error error = { 0 };
    struct vg_form form = {
        .parts = { .options = json_object(), .scopes = ~0U, .spool = "spool", .main_file = "clip" },
        .max_text_size = 1000,
        .type = take_byte(input) % (VG_BODY_MULTIPART + 1),
    };
    empty_folder(form.parts.spool);

    enum vg_status status = form.type == VG_BODY_MULTIPART
                                ? feed_parts(&form.parts, input, &error)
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
