#include "api/options/conf_tokens.h"

#include <string.h>
#include <unictype.h>
#include <unistr.h>

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Text that is pasted from a page or a mail has no-break and zero-width spaces, which look like any other blank. */
static int blank_length(const char *at)
{
    ucs4_t character;
    int length = u8_strmbtouc(&character, (const uint8_t *)at);
    bool blank = length > 0 && (uc_is_property_white_space(character) || character == 0x200B || character == 0xFEFF);
    return blank ? length : 0;
}

/* 0 if no comment begins here, or it never ends. */
static int comment_length(const char *at)
{
    if (*at == '#' || starts_with(at, "//"))
        return (int)strcspn(at, "\n");

    const char *end = starts_with(at, "/*") ? strstr(at + 2, "*/") : NULL;
    return end ? (int)(end + 2 - at) : 0;
}

static int symbol_length(const char *at)
{
    if (starts_with(at, "+="))
        return 2;
    return *at && strchr("={}(),", *at);
}

/* 0 if it never ends. */
static int quotation_length(const char *start)
{
    const char *at = start + 1;
    while (*at && *at != *start)
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at ? (int)(at + 1 - start) : 0;
}

static int word_length(const char *start)
{
    const char *at = start;
    while (*at && *at != '"' && *at != '\'' && !blank_length(at) && !symbol_length(at))
        at++;
    return (int)(at - start);
}

static void classify(struct vg_conf_token *token)
{
    const char *at = token->text;
    int variable_length = starts_with(at, "${") ? (int)strcspn(at, "}\n") : 0;

    if (!*at) {
        token->type = VG_CONF_END;
    } else if (*at == '"' || *at == '\'' || starts_with(at, "/*")) {
        token->length = *at == '/' ? 0 : quotation_length(at);
        token->type = token->length ? VG_CONF_QUOTED : VG_CONF_UNCLOSED;
    } else if (variable_length && at[variable_length] == '}') {
        token->length = variable_length + 1;
        token->type = VG_CONF_VARIABLE;
    } else if (symbol_length(at)) {
        token->length = symbol_length(at);
        token->type = VG_CONF_SYMBOL;
    } else {
        token->length = word_length(at);
        token->type = VG_CONF_WORD;
    }
}

struct vg_conf_token vg_conf_next_token(const struct vg_conf_token *previous)
{
    struct vg_conf_token token = { .text = previous->text + previous->length, .line = previous->line };

    for (int length; (length = blank_length(token.text) + comment_length(token.text)); token.text += length) {
        token.after_blank = true;
        token.after_no_break_space |= blank_length(token.text) > 1;
    }
    for (const char *at = previous->text; at < token.text; at++)
        token.line += *at == '\n';

    classify(&token);
    return token;
}
