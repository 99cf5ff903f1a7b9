#include "daemon/store/database.h"

#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
    struct vg_work_item chore;
};

static enum vg_status describe_failure(sqlite3 *connection, struct vg_error *error)
{
    int code = sqlite3_errcode(connection), cause = code == SQLITE_IOERR ? sqlite3_system_errno(connection) : 0;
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

static json_t *row_of(sqlite3_stmt *statement)
{
    json_t *row = json_object();
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        const char *name = sqlite3_column_name(statement, i);
        int type = sqlite3_column_type(statement, i);
        if (type == SQLITE_NULL)
            continue;
        const char *text = type == SQLITE_INTEGER ? NULL : (const char *)sqlite3_column_text(statement, i);
        bool parsed = text && strncmp(name, "json_", 5) == 0;
        json_t *value = parsed ? json_loads(text, 0, NULL)
                        : text ? json_string(text)
                               : json_integer(sqlite3_column_int64(statement, i));
        if (json_object_set_new(row, parsed ? name + 5 : name, value)) {
            json_decref(row);
            return NULL;
        }
    }
    return row;
}

static enum vg_status run(sqlite3 *connection, const char *sql, const json_t *parameters, json_t *rows,
                          struct vg_error *error)
{
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(connection, sql, -1, &statement, NULL))
        return describe_failure(connection, error);
    for (size_t i = 0; i < json_array_size(parameters); i++) {
        const json_t *value = json_array_get(parameters, i);
        if (json_is_integer(value))
            sqlite3_bind_int64(statement, (int)i + 1, json_integer_value(value));
        else if (json_is_string(value))
            sqlite3_bind_text(statement, (int)i + 1, json_string_value(value), -1, SQLITE_STATIC);
    }
    enum vg_status status = VG_OK;
    for (int step; !status && (step = sqlite3_step(statement)) != SQLITE_DONE;) {
        if (step != SQLITE_ROW)
            status = describe_failure(connection, error);
        else if (json_array_append_new(rows, row_of(statement)))
            status = vg_fail(error, VG_STORE_DAMAGED, "the job store holds a row that cannot be read");
    }
    sqlite3_finalize(statement);
    return status;
}

enum vg_status vg_database_read(struct vg_database *database, const char *sql, json_t *parameters, json_t **rows,
                                struct vg_error *error)
{
    *rows = json_array();
    enum vg_status status =
        parameters && *rows ? run(database->reader, sql, parameters, *rows, error) : vg_fail_memory(error);
    json_decref(parameters);
    if (status) {
        json_decref(*rows);
        *rows = NULL;
    }
    return status;
}

static enum vg_status commit(void *context, struct vg_error *error)
{
    struct vg_database *database = context;
    enum vg_status status = execute(database->writer, "BEGIN IMMEDIATE", error);
    bool deleted = false;
    for (struct change *each = STAILQ_FIRST(&database->committing); each && !status; each = STAILQ_NEXT(each, link)) {
        status = run(database->writer, each->sql, each->parameters, NULL, error);
        deleted |= strncmp(each->sql, "DELETE", 6) == 0;
    }
    if (!status)
        status = execute(database->writer, "COMMIT", error);
    if (status)
        sqlite3_exec(database->writer, "ROLLBACK", NULL, NULL, NULL);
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
    vg_work_start(database->loop, &database->chore, commit, on_committed, database);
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

/* So that the writing thread shares nothing that the loop may change. */
static bool turn_objects_to_text(json_t *parameters)
{
    for (size_t i = 0; i < json_array_size(parameters); i++) {
        if (!json_is_object(json_array_get(parameters, i)))
            continue;
        char *text = json_dumps(json_array_get(parameters, i), JSON_COMPACT);
        int failed = json_array_set_new(parameters, i, json_string_nocheck(text));
        free(text);
        if (failed)
            return false;
    }
    return true;
}

void vg_database_write(struct vg_database *database, const char *sql, json_t *parameters, vg_done_callback *done,
                       void *context)
{
    struct change *change = parameters && turn_objects_to_text(parameters) ? malloc(sizeof *change) : NULL;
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
    if (sqlite3_open_v2(path, connection, flags | SQLITE_OPEN_NOMUTEX, NULL))
        return describe_failure(*connection, error);
    sqlite3_busy_timeout(*connection, 2000);
    /* Keeping the log's files lets the daemon start on a full disk. */
    sqlite3_file_control(*connection, "main", SQLITE_FCNTL_PERSIST_WAL, &(int){ 1 });
    return execute(*connection, "PRAGMA temp_store = MEMORY", error);
}

static enum vg_status create_tables(sqlite3 *writer, int version, const char *schema, struct vg_error *error)
{
    char *sql = sqlite3_mprintf("PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL;"
                                "BEGIN; %s; PRAGMA user_version = %d; COMMIT; PRAGMA wal_checkpoint(TRUNCATE)",
                                schema, version);
    enum vg_status status = sql ? execute(writer, sql, error) : vg_fail_memory(error);
    sqlite3_free(sql);
    return status;
}

static enum vg_status open_connections(struct vg_database *database, const char *path, int version, const char *schema,
                                       struct vg_error *error)
{
    /* Made here for its mode, which SQLite copies to the log. */
    int file = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        return vg_fail_errno(error, "cannot open %s", path);
    close(file);

    json_t *rows;
    if (connect_to(path, SQLITE_OPEN_READONLY, &database->reader, error) ||
        vg_database_read(database, "PRAGMA user_version", json_array(), &rows, error))
        return error->status;
    int found = (int)json_integer_value(json_object_get(json_array_get(rows, 0), "user_version"));
    json_decref(rows);
    if (found > version)
        return vg_fail(error, VG_STORE_TOO_NEW,
                       "%s has format %d, and this version of Vergence knows only up to %d; run the newer version",
                       path, found, version);
    if (connect_to(path, SQLITE_OPEN_READWRITE, &database->writer, error) ||
        (found == 0 && create_tables(database->writer, version, schema, error)))
        return error->status;
    return execute(database->writer,
                   "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON;"
                   "PRAGMA wal_autocheckpoint = 128; PRAGMA journal_size_limit = 1000000",
                   error);
}

enum vg_status vg_database_open(struct vg_database **database, uv_loop_t *loop, const char *path, int version,
                                const char *schema, struct vg_error *error)
{
    struct vg_database *opened = *database = calloc(1, sizeof **database);
    if (!opened)
        return vg_fail_memory(error);
    opened->loop = loop;
    STAILQ_INIT(&opened->waiting);
    STAILQ_INIT(&opened->committing);
    enum vg_status status = open_connections(opened, path, version, schema, error);
    if (status) {
        vg_database_close(opened);
        *database = NULL;
    }
    return status;
}

void vg_database_close(struct vg_database *database)
{
    if (!database)
        return;
    sqlite3_close(database->reader);
    sqlite3_close(database->writer);
    free(database);
}
