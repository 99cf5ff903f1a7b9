/* Checks openapi.yaml against the tables of routes and options, and against real replies. */
#include "api/http/routes.h"
#include "api/options/options.h"
#include "tests/support/daemon.h"
#include "tests/support/scene.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <ctype.h>
#include <string.h>

static json_t *api, *replies;
static struct daemon service;

static void load(void)
{
    api = json_load_file(built_path("openapi.json"), 0, NULL);
    replies = json_array();
    cr_assert(api != NULL);
}

TestSuite(openapi, .init = load);

static const char *replace_first(const char *text, const char *piece, const char *by)
{
    const char *at = strstr(text, piece);
    return at ? text_of("%.*s%s%s", (int)(at - text), text, by, at + strlen(piece)) : text;
}

static json_t *resolve(json_t *node)
{
    const char *reference = text_at(node, "$ref");
    while (strchr(reference, '/'))
        reference = replace_first(reference, "/", ".");
    return *reference ? json_at(api, reference + strlen("#.")) : node;
}

static bool contains(const json_t *array, const char *text)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (!strcmp(text_at(json_array_get(array, i), ""), text))
            return true;
    return false;
}

/* A view has a path of its own, or is among the values of a path's last parameter. */
static const char *described_path(const struct vg_route *route, const struct vg_view *view)
{
    if (!view)
        return route->pattern;

    const char *path;
    json_t *item;
    json_object_foreach(json_at(api, "paths"), path, item) {
        json_t *parameters = json_at(item, "parameters"),
               *last = json_array_get(parameters, json_array_size(parameters) - 1);
        const char *leaf =
            contains(json_at(last, "schema.enum"), view->name) ? text_of("{%s}", text_at(last, "name")) : view->name;
        if (!strcmp(path, replace_first(route->pattern, "{view}", leaf)))
            return path;
    }
    return "";
}

static const char *lower_case(const char *method)
{
    char *lower = (char *)text_of("%s", method);
    for (char *at = lower; *at; at++)
        *at = (char)tolower(*at);
    return lower;
}

static bool describes(const json_t *schema, const struct vg_option *option)
{
    static const char *const types[] = { "string", "string", "boolean", "integer", "number" };
    size_t choices = 0;
    while (option->choices && option->choices[choices] && contains(json_at(schema, "enum"), option->choices[choices]))
        choices++;

    if (strcmp(text_at(schema, "type"), types[option->type]) != 0)
        return false;
    if (option->choices)
        return !option->choices[choices] && choices == json_array_size(json_at(schema, "enum"));
    if (option->type == VG_OPTION_TEXT)
        return number_at(schema, "maxLength") == option->high;
    return option->type == VG_OPTION_BOOLEAN ||
           (number_at(schema, "minimum") == option->low && number_at(schema, "maximum") == option->high);
}

static void expect_described(const struct vg_route *route, const struct vg_view *view)
{
    const char *path = described_path(route, view);
    json_t *operation = json_at(json_object_get(json_at(api, "paths"), path), lower_case(route->method)), *parameter;
    cr_assert(operation != NULL, "%s %s %s is not in openapi.yaml", route->method, route->pattern,
              view ? view->name : "");
    json_object_set(operation, "served", json_true());
    cr_expect((json_at(operation, "security") != NULL) == (route->access == VG_ACCESS_PUBLIC), "%s", path);

    json_t *query = json_object();
    size_t i;
    json_array_foreach(json_at(operation, "parameters"), i, parameter)
        json_object_update(query, json_at(resolve(json_at(resolve(parameter), "schema")), "properties"));

    for (const struct vg_option *option = vg_options; option->name; option++) {
        if (!(option->scope & (view ? view->scopes : route->scopes)))
            continue;
        cr_expect(describes(json_object_get(query, option->name), option), "%s of %s is missing or differs",
                  option->name, path);
        json_object_del(query, option->name);
    }

    cr_expect(json_object_size(query) == 0, "%s does not take %s", path, json_object_iter_key(json_object_iter(query)));
    json_decref(query);
}

Test(openapi, it_has_every_route_view_and_option_and_no_others)
{
    for (const struct vg_route *route = vg_routes; route->method; route++) {
        if (!route->views)
            expect_described(route, NULL);
        for (const struct vg_view *view = route->views; view && view->name; view++)
            expect_described(route, view);
    }

    const char *path, *method;
    json_t *item, *operation;
    json_object_foreach(json_at(api, "paths"), path, item)
        json_object_foreach(item, method, operation)
            cr_expect(json_is_array(operation) || json_at(operation, "served"), "%s %s is not served", method, path);
}

static struct reply record(const char *method, const char *path, struct reply reply)
{
    json_array_append_new(replies,
                          json_pack("{ss ss si ss sO?}", "method", lower_case(method), "path", path, "status",
                                    reply.status, "type", header_of(reply, "Content-Type"), "json", reply.json));
    return reply;
}

static bool record_route(const struct vg_route *route, const struct vg_view *view, const char *id)
{
    const char *path = replace_first(replace_first(route->pattern, "{id}", id), "{index}", "0");
    path = replace_first(replace_first(path, "{view}", view ? view->name : ""), "{name}", "index.html");
    path = replace_first(path, "{label}", "night");
    struct reply reply = record(route->method, described_path(route, view), daemon_call(&service, path, route->method));
    cr_expect(reply.status < 500, "%s: %s", path, reply.body);
    return reply.status < 300;
}

/* Returns how many of the requests about this job succeeded. */
static int record_job(const char *id)
{
    int succeeded = 0;
    daemon_finish(&service, id);
    for (const struct vg_route *route = vg_routes; route->method; route++) {
        if (!strcmp(route->method, "DELETE"))
            continue;
        if (!route->views)
            succeeded += record_route(route, NULL, id) && strstr(route->pattern, "{id}");
        for (const struct vg_view *view = route->views; view && view->name; view++)
            succeeded += record_route(route, view, id);
    }

    record("DELETE", "/v1/jobs/{id}", daemon_call(&service, text_of("/v1/jobs/%s", id), "DELETE"));
    return succeeded;
}

static int count_views(const struct vg_view *views)
{
    int count = 0;
    while (views[count].name)
        count++;
    return count;
}

static void record_get(const char *pattern, const char *path)
{
    struct reply reply = record("GET", pattern, daemon_call(&service, path));
    cr_expect(reply.status == 200, "%s: %s", path, reply.body);
}

/* A waiver on the job, and a second version that has an edit and is for a headset. */
static void record_workflow(const char *clip, const char *id)
{
    const char *terms =
        "{\"type\": \"too-near\", \"first_frame\": 0, \"last_frame\": 3, \"up_to\": -6, \"note\": \"a\"}";
    struct reply reply = daemon_call(&service, text_of("/v1/jobs/%s/waivers", id), .json = terms);
    cr_expect(record("POST", "/v1/jobs/{id}/waivers", reply).status == 201, "%s", reply.body);

    const char *edit = write_text(scratch("cut.edl"), "001 AX V C 00:00:00:00 00:00:00:04 00:00:00:00 00:00:00:04\n");
    const char *query = text_of("/v1/jobs?layout=sbs&batch=night&screen=headset&fov_deg=90&previous=%s", id);
    const char *next =
        accepted_id(daemon_call(&service, query, .form = { text_of("clip=@%s", clip), text_of("edit=@%s", edit) }));
    daemon_finish(&service, next);

    reply = daemon_call(&service, text_of("/v1/jobs/%s/waivers", next), .json = terms);
    cr_expect(record("POST", "/v1/jobs/{id}/waivers", reply).status == 201, "%s", reply.body);
    record_get("/v1/jobs/{id}/comparison", text_of("/v1/jobs/%s/comparison", next));
    record_get("/v1/jobs/{id}/report", text_of("/v1/jobs/%s/report?second_screen=cinema", next));
    record_get("/v1/batches/{label}", "/v1/batches/night?second_screen=headset");
    record_job(next);
}

Test(openapi, real_replies_conform_to_it)
{
    daemon_start(&service);
    cr_expect(json_equal(daemon_get(&service, "/v1/openapi.json"), api));

    struct scene scene = {
        .width = 320, .height = 180, .seed = 1, .backdrop_percent = 1, .boxes = { { 0, 0.2, 0.4, 0.5, -5, 0, 0 } }
    };
    const char *clip = scene_write_clip(&scene, 4, scratch("clip.mp4"));
    ffmpeg("-i", clip, "-frames:v", "1", scratch("view.png"));

    const char *model = write_text(scratch("model.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const char *cameras =
        write_text(scratch("cameras.json"), "[{\"name\": \"a\", \"fx\": 300, \"fy\": 300, \"cx\": 160, \"cy\": 40, "
                                            "\"rvec\": [0, 0, 0], \"tvec\": [0, 0, 3]}]");

    struct reply reply =
        daemon_call(&service, "/v1/jobs?layout=sbs&baseline_mm=60&keep_source=true&batch=night", .file = clip);
    const char *id = accepted_id(record("POST", "/v1/jobs", reply));
    daemon_finish(&service, id);

    const char *cues = write_text(scratch("cues.srt"), "1\n00:00:00,000 --> 00:00:00,100\nHello.\n");
    reply = daemon_call(&service, text_of("/v1/jobs/%s/subtitles", id), .file = cues);
    cr_expect(record("POST", "/v1/jobs/{id}/subtitles", reply).status == 200);
    record("GET", "/v1/jobs/{id}/frames", daemon_call(&service, text_of("/v1/jobs/%s/frames?region=0,0,1,1", id)));
    record("GET", "/v1/jobs/{id}/report", daemon_call(&service, text_of("/v1/jobs/%s/report?corrected=true", id)));
    record_workflow(clip, id);
    const char *render = accepted_id(daemon_call(&service, text_of("/v1/jobs/%s/renders", id), .json = "{}"));

    /* Each job answers itself, stop and events, and one with frames also its proxy. A clip can be rendered, and a
     * render has its clip, its plan and its prediction. */
    int views = count_views(vg_job_views) + count_views(vg_frame_views);
    cr_expect(record_job(render) == 4 + views + 3);
    cr_expect(record_job(id) == 4 + views + 1);

    reply = daemon_call(&service, "/v1/verifications",
                        .form = { text_of("image=@%s", scratch("view.png")), text_of("model=@%s", model),
                                  text_of("cameras=@%s", cameras) });
    cr_expect(record_job(accepted_id(record("POST", "/v1/verifications", reply))) == 3 + 5);
    record_job(daemon_submit(&service, .file = model));
    daemon_stop(&service);

    json_dump_file(replies, scratch("replies.json"), 0);
    struct outcome outcome = run("/usr/bin/python3", source_path("tests/api/http/conforms.py"),
                                 built_path("openapi.json"), scratch("replies.json"));
    cr_expect(outcome.status == 0, "%s%s", outcome.out, outcome.err);
}
