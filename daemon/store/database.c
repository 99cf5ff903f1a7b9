#include "daemon/store/database.h"

#include "api/json/json.h"
#include "core/util/address.h"
#include "daemon/store/migrations.h"
#include "daemon/store/search.h"

#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BUSY_TIMEOUT_MS = 2000 };

struct change {
    const char *sql;
    json_t *parameters;
    vg_done_callback *done;
    void *context;
    STAILQ_ENTRY(change) link;
};

struct vg_database {
    uv_loop_t *loop;
    sqlite3 *reader, *writer;
    STAILQ_HEAD(, change) waiting, committing;
    struct vg_work_item work;
};

static enum vg_status describe_failure(sqlite3 *connection, struct vg_error *error)
{
    int code = sqlite3_errcode(connection);
    int cause = code == SQLITE_IOERR ? sqlite3_system_errno(connection) : 0;

    if (code == SQLITE_FULL || cause == ENOSPC || cause == EDQUOT)
        return vg_fail(error, VG_DISK_FULL, "the disk of the state directory is full; delete jobs or make room");
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        return vg_fail(error, VG_STORE_DAMAGED, "the job store is damaged (%s); restore it from a backup",
                       sqlite3_errmsg(connection));
    return vg_fail(error, VG_IO_FAILED, "the job store failed: %s", sqlite3_errmsg(connection));
}

static enum vg_status execute(sqlite3 *connection, const char *sql, struct vg_error *error)
{
    return sqlite3_exec(connection, sql, NULL, NULL, NULL) ? describe_failure(connection, error) : VG_OK;
}

static json_t *read_column(sqlite3_stmt *statement, int column)
{
    if (sqlite3_column_type(statement, column) == SQLITE_INTEGER)
        return json_integer(sqlite3_column_int64(statement, column));

    const char *text = (const char *)sqlite3_column_text(statement, column);
    bool is_json = sqlite3_stricmp(sqlite3_column_decltype(statement, column), "JSON TEXT") == 0;
    return is_json ? json_loads(text, 0, NULL) : json_string(text);
}

static json_t *read_row(sqlite3_stmt *statement)
{
    json_t *row = json_object();
    for (int i = 0; i < sqlite3_column_count(statement); i++)
        if (sqlite3_column_type(statement, i) != SQLITE_NULL)
            row = vg_json_join(row, json_pack("{so}", sqlite3_column_name(statement, i), read_column(statement, i)));
    return row;
}

/* Returns false when out of memory. */
static bool bind_parameter(sqlite3_stmt *statement, int index, const json_t *parameters)
{
    const json_t *value = json_object_get(parameters, sqlite3_bind_parameter_name(statement, index) + strlen(":"));
    if (!value || json_is_null(value))
        return true;
    if (json_is_boolean(value))
        return sqlite3_bind_int(statement, index, json_is_true(value)) == SQLITE_OK;
    if (json_is_integer(value))
        return sqlite3_bind_int64(statement, index, json_integer_value(value)) == SQLITE_OK;

    char *text = json_is_string(value) ? strdup(json_string_value(value)) : json_dumps(value, JSON_COMPACT);
    return text && sqlite3_bind_text(statement, index, text, -1, free) == SQLITE_OK;
}

/* Runs the first statement in `*sql`, and moves that on to the next. */
static enum vg_status run_statement(sqlite3 *connection, const char **sql, const json_t *parameters, json_t *rows,
                                    struct vg_error *error)
{
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(connection, *sql, -1, &statement, sql))
        return describe_failure(connection, error);

    enum vg_status status = VG_OK;
    for (int i = 1; !status && i <= sqlite3_bind_parameter_count(statement); i++)
        status = bind_parameter(statement, i, parameters) ? VG_OK : vg_fail_memory(error);

    for (int step; !status && (step = sqlite3_step(statement)) != SQLITE_DONE;) {
        if (step != SQLITE_ROW)
            status = describe_failure(connection, error);
        else if (json_array_append_new(rows, read_row(statement)))
            status = vg_fail(error, VG_STORE_DAMAGED, "the job store holds a row that cannot be read");
    }

    sqlite3_finalize(statement);
    return status;
}

json_t *vg_database_read(struct vg_database *database, const char *sql, json_t *parameters, struct vg_error *error)
{
    json_t *rows = json_array();
    if (parameters && rows ? run_statement(database->reader, &sql, parameters, rows, error) : vg_fail_memory(error)) {
        json_decref(rows);
        rows = NULL;
    }
    json_decref(parameters);
    return rows;
}

json_t *vg_database_read_row(struct vg_database *database, const char *sql, json_t *parameters, struct vg_error *error)
{
    json_t *rows = vg_database_read(database, sql, parameters, error);
    json_t *first = json_array_size(rows) > 0 ? json_incref(json_array_get(rows, 0)) : json_null();
    json_decref(rows);
    return rows ? first : NULL;
}

/* Runs on the writing thread. */
static enum vg_status commit(void *context, struct vg_error *error)
{
    struct vg_database *database = context;
    bool deleted = false;

    enum vg_status status = execute(database->writer, "BEGIN IMMEDIATE", error);
    for (struct change *each = STAILQ_FIRST(&database->committing); each && !status; each = STAILQ_NEXT(each, link)) {
        for (const char *sql = each->sql; *sql && !status;)
            status = run_statement(database->writer, &sql, each->parameters, NULL, error);
        deleted |= strncmp(each->sql, "DELETE", strlen("DELETE")) == 0;
    }
    if (status || (status = execute(database->writer, "COMMIT", error)))
        sqlite3_exec(database->writer, "ROLLBACK", NULL, NULL, NULL);

    /* Emptying the write-ahead log wipes the deleted rows from it, and frees its space. */
    if (deleted || status == VG_DISK_FULL)
        sqlite3_wal_checkpoint_v2(database->writer, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    return status;
}

static void on_committed(void *context, const struct vg_error *error);

static void commit_waiting(struct vg_database *database)
{
    if (!STAILQ_EMPTY(&database->committing) || STAILQ_EMPTY(&database->waiting))
        return;
    STAILQ_CONCAT(&database->committing, &database->waiting);
    vg_work_start(database->loop, &database->work, commit, on_committed, database);
}

static void on_committed(void *context, const struct vg_error *error)
{
    struct vg_database *database = context;
    for (struct change *change = STAILQ_FIRST(&database->committing), *next; change; change = next) {
        next = STAILQ_NEXT(change, link);
        if (change->done)
            change->done(change->context, error);
        json_decref(change->parameters);
        free(change);
    }

    STAILQ_INIT(&database->committing);
    commit_waiting(database);
}

void vg_database_write(struct vg_database *database, const char *sql, json_t *parameters, vg_done_callback *done,
                       void *context)
{
    struct change *change = parameters ? malloc(sizeof *change) : NULL;
    if (!change) {
        json_decref(parameters);
        if (done)
            done(context, &(struct vg_error){ VG_NO_MEMORY, "out of memory" });
        return;
    }

    *change = (struct change){ .sql = sql, .parameters = parameters, .done = done, .context = context };
    STAILQ_INSERT_TAIL(&database->waiting, change, link);
    commit_waiting(database);
}

static enum vg_status connect_to(const char *path, int flags, sqlite3 **connection, struct vg_error *error)
{
    if (sqlite3_open_v2(path, connection, flags | SQLITE_OPEN_NOMUTEX, NULL) || vg_search_define_functions(*connection))
        return describe_failure(*connection, error);

    sqlite3_busy_timeout(*connection, BUSY_TIMEOUT_MS);
    /* Keeping the log's files lets the daemon start on a full disk. */
    sqlite3_file_control(*connection, "main", SQLITE_FCNTL_PERSIST_WAL, &(int){ 1 });
    return execute(*connection, "PRAGMA temp_store = MEMORY", error);
}

static void origin_only(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    const char *url = (const char *)sqlite3_value_text(arguments[0]);
    char *shown = url ? vg_url_origin_only(url) : NULL;

    if (url && !shown)
        sqlite3_result_error_nomem(call);
    else
        sqlite3_result_text(call, shown, -1, free);
}

/* A step and its version number commit together, so an interrupted step leaves the previous version intact. After a
 * failure, closing the connection rolls the step back. */
static enum vg_status migrate(sqlite3 *writer, unsigned version, struct vg_error *error)
{
    if (sqlite3_create_function(writer, "origin_only", 1, SQLITE_UTF8, NULL, origin_only, NULL, NULL))
        return describe_failure(writer, error);

    enum vg_status status = VG_OK;
    if (version == 0)
        status = execute(writer, "PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL", error);

    for (; !status && version < VG_FORMAT_VERSION; version++) {
        char *sql = sqlite3_mprintf("BEGIN IMMEDIATE; %s; PRAGMA user_version = %u; COMMIT;"
                                    "PRAGMA wal_checkpoint(TRUNCATE)",
                                    vg_migrations[version], version + 1);
        status = sql ? execute(writer, sql, error) : vg_fail_memory(error);
        sqlite3_free(sql);
    }

    /* No job can be deleted until the daemon runs. */
    if (status == VG_DISK_FULL)
        return vg_fail(error, status,
                       "the disk of the state directory is full, and setting up or upgrading the job store needs free "
                       "space; make room, and start again");
    return status;
}

enum vg_status vg_database_open(struct vg_database **opened, uv_loop_t *loop, const char *path, struct vg_error *error)
{
    struct vg_database *database = *opened = calloc(1, sizeof *database);
    if (!database)
        return vg_fail_memory(error);
    database->loop = loop;
    STAILQ_INIT(&database->waiting);
    STAILQ_INIT(&database->committing);

    /* The file is created here for its mode, which SQLite copies to the log. */
    int file = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        return vg_fail_errno(error, "cannot open %s", path);
    close(file);

    if (connect_to(path, SQLITE_OPEN_READONLY, &database->reader, error))
        return error->status;
    json_t *row = vg_database_read_row(database, "PRAGMA user_version", json_object(), error);
    if (!row)
        return error->status;
    unsigned version = json_integer_value(json_object_get(row, "user_version"));
    json_decref(row);
    if (version > VG_FORMAT_VERSION)
        return vg_fail(error, VG_STORE_TOO_NEW,
                       "%s has format %u, and this version of Vergence knows only up to %d; run the newer version",
                       path, version, VG_FORMAT_VERSION);

    /* With foreign keys on, a migration that rebuilds a table would delete the rows that refer to it. */
    if (connect_to(path, SQLITE_OPEN_READWRITE, &database->writer, error) ||
        execute(database->writer, "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = OFF",
                error) ||
        migrate(database->writer, version, error))
        return error->status;
    return execute(database->writer,
                   "PRAGMA foreign_keys = ON; PRAGMA wal_autocheckpoint = 128; PRAGMA journal_size_limit = 1000000",
                   error);
}

void vg_database_close(struct vg_database *database)
{
    if (!database)
        return;
    sqlite3_close(database->reader);
    sqlite3_close(database->writer);
    free(database);
}
