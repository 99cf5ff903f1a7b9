/* Access tokens.
 *
 * The admin's is in the state directory's file `token`, for its owner to read. Each other one is a file in `tokens/`
 * that is named by a hash of it. Nothing is cached, so a change applies from the next request. */
#pragma once

#include "api/http/request/settings.h"
#include "core/util/status.h"

#include <stdio.h>

/* Makes the admin's token, unless it exists. */
enum vg_status vg_tokens_prepare(const char *state_dir, struct vg_error *error);

/* `digest` is the SHA-256 of a token, in hexadecimal. */
bool vg_tokens_identify(const char *state_dir, const char *digest, struct vg_identity *identity);

/* Prints the new token, which is stored nowhere. */
enum vg_status vg_tokens_add(const char *state_dir, const char *name, bool read_only, FILE *out,
                             struct vg_error *error);
enum vg_status vg_tokens_revoke(const char *state_dir, const char *name, struct vg_error *error);
enum vg_status vg_tokens_list(const char *state_dir, FILE *out, struct vg_error *error);
