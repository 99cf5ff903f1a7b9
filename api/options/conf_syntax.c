/* Messages name a setting and never quote its value, which may be a secret. */
#include "api/options/conf_syntax.h"

#include "api/options/conf_tokens.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>

struct checker {
    struct vg_conf_token previous, token, next;
    char setting[64]; /* the name before the latest = */
    int open_braces;
    int brace_line; /* where the outermost of them is */
    enum vg_status failure;
    struct vg_error *error;
};

#define fail_at(checker, line, format, ...)                                                                            \
    vg_fail((checker)->error, (checker)->failure, "line %d: " format, line, __VA_ARGS__)
#define fail_here(checker, ...) fail_at(checker, (checker)->token.line, __VA_ARGS__)

static bool is_symbol(const struct vg_conf_token *token, const char *symbols)
{
    return token->type == VG_CONF_SYMBOL && strchr(symbols, *token->text);
}

static bool is_assignment(const struct vg_conf_token *token)
{
    return is_symbol(token, "=+");
}

static bool is_text(const struct vg_conf_token *token)
{
    return token->type == VG_CONF_WORD || token->type == VG_CONF_QUOTED || token->type == VG_CONF_VARIABLE;
}

/* Whether it names a setting or a section. */
static bool is_name(const struct vg_conf_token *token)
{
    struct vg_conf_token next = vg_conf_next_token(token);
    return is_text(token) && (is_assignment(&next) || is_symbol(&next, "{"));
}

static enum vg_status fail_unclosed(const struct checker *checker)
{
    return fail_here(checker, "a quote or a /* comment is never closed%s%s; close it",
                     *checker->setting ? ", after " : "", checker->setting);
}

/* `start` is at "${", and `end` at the closing brace. A default may follow the name, as in ${NAME:-default}. */
static enum vg_status check_variable(const struct checker *checker, const char *start, const char *end)
{
    const char *colon = memchr(start, ':', end - start);
    const char *name_end = colon && colon[1] == '-' ? colon : end;

    char name[256];
    snprintf(name, sizeof name, "%.*s", (int)(name_end - start - 2), start + 2);
    const char *value = getenv(name);
    if (value ? *value : name_end != end)
        return VG_OK;
    return fail_here(checker, "the variable %s is %s; set it, or write the value out", name,
                     value ? "empty" : "not set");
}

static enum vg_status check_quotation(const struct checker *checker)
{
    const char *start = checker->token.text, *end = start + checker->token.length - 1;

    /* It may take several lines, but if one of them is a setting, this is the quotation mark of another value. */
    const char *line_end = memchr(start, '\n', end - start);
    if (line_end && memchr(line_end, '=', end - line_end))
        return fail_unclosed(checker);

    for (const char *at = start + 1; *start == '"' && at < end; at++) {
        if (at[0] == '\\') {
            if (!strchr("\"\\$ \n", *++at))
                return fail_here(checker, "%s has a backslash; write it twice, or use single quotes", checker->setting);
            continue;
        }
        if (at[0] != '$' || at[1] != '{')
            continue;

        const char *brace = memchr(at, '}', end - at);
        if (!brace)
            return fail_here(checker, "%s has a ${ with no }; close it, or use single quotes", checker->setting);
        if (check_variable(checker, at, brace))
            return checker->failure;
        at = brace;
    }
    return VG_OK;
}

static enum vg_status check_word(const struct checker *checker)
{
    const struct vg_conf_token *word = &checker->token;
    if (u8_check((const uint8_t *)word->text, word->length))
        return fail_here(checker, "%s", "it is not UTF-8; save the file as UTF-8");

    ucs4_t first;
    u8_mbtouc(&first, (const uint8_t *)word->text, word->length);
    if (uc_is_property_quotation_mark(first))
        return fail_here(checker, "%s", "it has curly quotes; write them as straight ones (\")");

    if (memchr(word->text, '*', word->length))
        return fail_here(checker, "%s", "there are no wildcards; write out what * stands for, or quote a real one");
    if (memchr(word->text, '#', word->length))
        return fail_here(checker, "%s", "a word has # in it; put it in quotes, or a space before a comment");
    return VG_OK;
}

/* The token follows an equals sign. */
static enum vg_status check_value(const struct checker *checker)
{
    const struct vg_conf_token *value = &checker->token, *next = &checker->next;
    if (is_symbol(value, "{") || next->type == VG_CONF_UNCLOSED)
        return VG_OK;

    bool runs_on = next->type != VG_CONF_END && !next->after_blank && !is_symbol(next, ",}");
    if (is_text(value) && value->line == checker->previous.line && runs_on && !is_name(next))
        return fail_here(checker, "the value of %s goes on at '%c'; put all of it in quotes", checker->setting,
                         *next->text);

    if (!is_text(value) || is_name(value))
        return fail_at(checker, checker->previous.line,
                       "%s is empty; give a value (in quotes if it begins with # or //) or leave it out",
                       checker->setting);

    if (is_text(next) && next->line == value->line && !is_name(next))
        return fail_here(checker, "the value of %s has a %s in it; remove that, or put the value in quotes",
                         checker->setting, next->after_no_break_space ? "no-break space" : "space");
    return VG_OK;
}

static enum vg_status check_token(struct checker *checker)
{
    const struct vg_conf_token *token = &checker->token, *previous = &checker->previous;
    if (token->type == VG_CONF_UNCLOSED)
        return fail_unclosed(checker);

    if ((token->type == VG_CONF_WORD && check_word(checker)) ||
        (token->type == VG_CONF_QUOTED && check_quotation(checker)) ||
        (token->type == VG_CONF_VARIABLE && check_variable(checker, token->text, token->text + token->length - 1)) ||
        (is_assignment(previous) && check_value(checker)))
        return checker->failure;

    if (is_assignment(token))
        snprintf(checker->setting, sizeof checker->setting, "%.*s", previous->length, previous->text);
    if (is_symbol(token, "{") && checker->open_braces++ == 0)
        checker->brace_line = token->line;
    if (is_symbol(token, "}") && checker->open_braces > 0)
        checker->open_braces--;

    if (token->type == VG_CONF_END && checker->open_braces)
        return fail_at(checker, checker->brace_line, "%s", "a { is never closed; add its }");
    return VG_OK;
}

static void write_token(const struct checker *checker, FILE *out)
{
    const struct vg_conf_token *token = &checker->token;
    bool is_word = token->type == VG_CONF_WORD;
    int line = token->line;

    fputs(is_word ? " '" : " ", out);
    for (int i = 0; i < token->length; i++) {
        if (is_word && token->text[i] == '\\')
            fputc('\\', out);
        fputc(token->text[i], out);
        line += token->text[i] == '\n';
    }
    fputs(is_word ? "'" : "", out);

    for (; line < checker->next.line; line++)
        fputc('\n', out);
}

static enum vg_status check_and_write(char *text, enum vg_status failure, FILE *out, struct vg_error *error)
{
    /* A CR alone ends a line too, or a comment would hide all that follows it. */
    for (char *at = text; (at = strchr(at, '\r')); at++)
        if (at[1] != '\n')
            *at = '\n';

    struct checker checker = { .token = { .text = text, .line = 1 }, .failure = failure, .error = error };
    checker.next = vg_conf_next_token(&checker.token);

    do {
        write_token(&checker, out);
        checker.previous = checker.token;
        checker.token = checker.next;
        checker.next = vg_conf_next_token(&checker.token);
        if (check_token(&checker))
            return failure;
    } while (checker.token.type != VG_CONF_END);
    return VG_OK;
}

enum vg_status vg_conf_normalise(const char *text, size_t size, enum vg_status failure, char **plain,
                                 struct vg_error *error)
{
    *plain = NULL;
    size_t plain_size;
    char *copy = strndup(text, size);
    FILE *out = copy ? open_memstream(plain, &plain_size) : NULL;

    enum vg_status status = out ? check_and_write(copy, failure, out, error) : vg_fail_memory(error);
    if (out && (ferror(out) | fclose(out)))
        status = vg_fail_memory(error);

    free(copy);
    return status;
}
