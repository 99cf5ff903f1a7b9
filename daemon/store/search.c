#include "daemon/store/search.h"

#include "daemon/job/job.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unicase.h>
#include <unictype.h>
#include <unistr.h>

char *vg_search_fold(const char *text)
{
    /* The decomposed form makes each accent a character of its own, and every kind of space a plain one. */
    size_t size;
    uint8_t *folded = u8_casefold((const uint8_t *)text, strlen(text) + 1, NULL, UNINORM_NFKD, NULL, &size);
    if (!folded)
        return NULL;

    uint8_t *end = folded;
    bool space_due = false;
    ucs4_t character;
    for (const uint8_t *at = folded, *next; (next = u8_next(&character, at)); at = next) {
        if (uc_is_property_white_space(character)) {
            space_due = end > folded;
        } else if (!uc_is_general_category(character, UC_NON_SPACING_MARK)) {
            if (space_due)
                *end++ = ' ';
            space_due = false;
            memmove(end, at, next - at);
            end += next - at;
        }
    }

    *end = '\0';
    return (char *)folded;
}

static const char *text_of(sqlite3_value *argument)
{
    const char *text = (const char *)sqlite3_value_text(argument);
    return text ? text : "";
}

static void search_text(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    json_t *options = json_loads(text_of(arguments[1]), 0, NULL);
    json_t *files = vg_job_file_names(options);

    char *names = sqlite3_mprintf("%s", text_of(arguments[0]));
    for (void *at = json_object_iter(files); at && names; at = json_object_iter_next(files, at))
        names = sqlite3_mprintf("%z %s", names, json_string_value(json_object_iter_value(at)));

    char *folded = names && files ? vg_search_fold(names) : NULL;
    if (folded)
        sqlite3_result_text(call, folded, -1, free);
    else
        sqlite3_result_error_nomem(call);

    sqlite3_free(names);
    json_decref(files);
    json_decref(options);
}

static void has_words(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    const char *text = text_of(arguments[0]);
    size_t size = strlen(text);

    bool found = true;
    for (const char *word = text_of(arguments[1]); found && *word; word += strspn(word, " ")) {
        size_t length = strcspn(word, " ");
        found = memmem(text, size, word, length);
        word += length;
    }
    sqlite3_result_int(call, found);
}

int vg_search_define_functions(sqlite3 *connection)
{
    int code = sqlite3_create_function(connection, "search_text", 2, SQLITE_UTF8, NULL, search_text, NULL, NULL);
    return code ? code : sqlite3_create_function(connection, "has_words", 2, SQLITE_UTF8, NULL, has_words, NULL, NULL);
}
