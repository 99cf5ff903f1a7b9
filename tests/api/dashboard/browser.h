/* Browser tests. A test makes the inputs, and a script drives Chromium with the help of browser.js. */
#pragma once

#include "tests/support/daemon.h"
#include "tests/support/scene.h"

/* A suite's .init: skips the test where the browser's driver is not installed. */
void require_browser(void);

/* A box in the middle of a small picture, before a backdrop at +1.5 %. */
struct scene box_at(double disparity_percent);

/* Starts the daemon, runs a script of tests/api/dashboard with the inputs, and expects it to succeed. */
void browser_run_with(struct daemon *daemon, const char *script, const char *const *inputs);
#define browser_run(script, ...) browser_run_with(&(struct daemon){ 0 }, script, (const char *[]){ __VA_ARGS__, NULL })
