/* The table of routes, and the router, which derives HEAD, 404 and 405 from it. */
#pragma once

#include "api/http/request/access.h"

struct vg_route {
    const char *method;
    /* {id} is a job's, {index} a number, {view} a row of `views`, {label} a batch's, and {name} any one segment. */
    const char *pattern;
    enum vg_access access;
    unsigned scopes; /* the options that its query may have; a view has its own */
    vg_step *handle; /* runs once the whole request has arrived */
    vg_step *begin;  /* runs before the body, if the route reads one; must not suspend */
    const struct vg_view *views;
    bool any_query; /* its query is not checked */
};

/* Ends in a row with no method. */
extern const struct vg_route vg_routes[];

/* Sets the request's pattern and scopes, and what its path names. Returns NULL, with an error, if no route matches. */
const struct vg_route *vg_route_find(struct vg_request *request, struct vg_error *error);

/* The methods that a path accepts, as the Allow header lists them. */
struct vg_methods {
    char text[64];
};
struct vg_methods vg_route_methods(const char *path);
