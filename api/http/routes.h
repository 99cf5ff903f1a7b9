/* Routes are data. The router derives HEAD, 404 and 405. */
#pragma once

#include "api/http/access.h"

struct vg_route {
    const char *method;
    /* {id} is a job's, {index} a number, {view} a row of `views`, and {name} any one segment. */
    const char *pattern;
    enum vg_access access;
    unsigned scopes; /* the options that its query may have; a view has its own */
    vg_step *handle; /* runs once the whole request has come */
    vg_step *begin;  /* runs before the body, if it wants one; must not suspend */
    const struct vg_view *views;
    bool any_query;
};

/* Ends in a row with no method. */
extern const struct vg_route vg_routes[];

/* Sets the request's route, and what its path names. */
enum vg_status vg_route_find(struct vg_request *request, struct vg_error *error);

/* The methods that a path takes, as the Allow header lists them. */
struct vg_methods {
    char text[64];
};
struct vg_methods vg_route_methods(const char *path);

/* GET or HEAD. */
bool vg_request_only_reads(const struct vg_request *request);
/* The path's last segment. */
const char *vg_request_leaf(const struct vg_request *request);
