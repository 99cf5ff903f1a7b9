/* Splits text in libconfuse's syntax into tokens, for conf_syntax.h to check. Comments and blanks give none. */
#pragma once

#include <stdbool.h>

struct vg_conf_token {
    enum {
        VG_CONF_END,
        VG_CONF_WORD,
        VG_CONF_QUOTED,   /* with its quotation marks */
        VG_CONF_VARIABLE, /* ${NAME} */
        VG_CONF_SYMBOL,   /* one of = += { } ( ) , */
        VG_CONF_UNCLOSED, /* a quotation or a comment that runs to the end of the text */
    } type;
    const char *text;
    int length, line;

    /* What parts it from the token before. */
    bool after_blank, after_no_break_space;
};

/* The token after `previous` in a text that ends in NUL. The first comes after { .text = text, .line = 1 }. */
struct vg_conf_token vg_conf_next_token(const struct vg_conf_token *previous);
