/* Searching for jobs by name. A job is stored with its names folded, and matches if those hold each word of the folded
 * query. Folding removes the differences of case, of accents and of Unicode form. */
#pragma once

#include <sqlite3.h>

/* The words of UTF-8 text, folded, with one space between them. Freed with free(); NULL when out of memory. */
char *vg_search_fold(const char *text);

/* Defines two SQL functions, and returns SQLite's result code:
 *
 *   search_text(name, options)   a job's name and the names of its files, folded
 *   has_words(text, words)       whether the text holds each of the words; both are folded */
int vg_search_define_functions(sqlite3 *connection);
