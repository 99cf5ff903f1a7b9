#include "core/media/dcp/xml.h"

#include "core/media/io/limits.h"

#include <expat.h>
#include <stdio.h>
#include <string.h>

enum {
    ROOT_SEARCH_BYTES = 64 * 1024, /* leaves room for long comments before the root */
    MAX_TEXT_BYTES = 1023,
    MAX_PATH_BYTES = 1023, /* bounds the nesting; a playlist's signature, which is deepest, needs under 200 */
};

static const char spaces[] = " \t\r\n";

struct reader {
    const char *name;
    XML_Parser parser;
    vg_xml_visitor *visit;
    void *context;
    struct vg_error *error;
    enum vg_status status;

    char path[MAX_PATH_BYTES + 1], text[MAX_TEXT_BYTES + 1];
    size_t text_length;
};

static const char *without_prefix(const char *name)
{
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

static void stop(struct reader *self, enum vg_status status)
{
    self->status = status;
    XML_StopParser(self->parser, XML_FALSE);
}

static void refuse_doctype(void *context, const char *name, const char *system_id, const char *public_id, int subset)
{
    struct reader *self = context;
    (void)name, (void)system_id, (void)public_id, (void)subset;

    stop(self,
         vg_fail(self->error, VG_UNSUPPORTED,
                 "%s has a DOCTYPE, which no file of a DCP needs; remove it, or export the package again", self->name));
}

static void start_element(void *context, const char *name, const char **attributes)
{
    struct reader *self = context;
    size_t length = strlen(self->path), room = sizeof self->path - length;
    (void)attributes;

    self->text_length = 0;
    if ((size_t)snprintf(self->path + length, room, "/%s", without_prefix(name)) >= room)
        stop(self, vg_fail(self->error, VG_TOO_LARGE,
                           "%s nests its elements beyond the limit of %d bytes of names; export the package again",
                           self->name, MAX_PATH_BYTES));
}

static void add_text(void *context, const char *text, int length)
{
    struct reader *self = context;

    for (int i = 0; i < length && self->text_length < MAX_TEXT_BYTES; i++)
        if (self->text_length > 0 || !strchr(spaces, text[i]))
            self->text[self->text_length++] = text[i];
}

static void end_element(void *context, const char *name)
{
    struct reader *self = context;
    (void)name;
    if (self->status) /* Expat ends an empty element even after it was stopped. */
        return;

    while (self->text_length > 0 && strchr(spaces, self->text[self->text_length - 1]))
        self->text_length--;
    self->text[self->text_length] = '\0';

    enum vg_status status = self->visit(self->context, self->path + 1, self->text, self->error);
    if (status)
        stop(self, status);

    *strrchr(self->path, '/') = '\0';
    self->text_length = 0;
}

/* Parses the first `size` bytes. The outcome is left in the parser, unless they cannot be read. */
static enum vg_status parse_file(XML_Parser parser, const struct vg_file *file, int size, const char *name,
                                 struct vg_error *error)
{
    void *buffer = XML_GetBuffer(parser, size + 1);
    if (!buffer)
        return vg_fail_memory(error);

    int64_t count = vg_file_read(file, 0, buffer, (size_t)size);
    if (count < 0)
        return vg_fail_errno(error, "cannot read %s", name);

    XML_ParseBuffer(parser, (int)count, XML_TRUE);
    return XML_GetErrorCode(parser) == XML_ERROR_NO_MEMORY ? vg_fail_memory(error) : VG_OK;
}

static enum vg_status read_document(struct reader *self, const struct vg_file *file, struct vg_error *error)
{
    if (file->size > VG_MAX_PACKAGE_XML_BYTES)
        return vg_fail(error, VG_TOO_LARGE,
                       "%s is over the limit of %d MiB for a DCP's XML; give the picture's MXF file instead",
                       self->name, VG_MAX_PACKAGE_XML_BYTES >> 20);

    XML_SetUserData(self->parser, self);
    XML_SetStartDoctypeDeclHandler(self->parser, refuse_doctype);
    XML_SetElementHandler(self->parser, start_element, end_element);
    XML_SetCharacterDataHandler(self->parser, add_text);

    enum vg_status status = parse_file(self->parser, file, (int)file->size, self->name, error);
    if (status || self->status)
        return status ? status : self->status;

    enum XML_Error problem = XML_GetErrorCode(self->parser);
    if (problem == XML_ERROR_NONE)
        return VG_OK;
    return vg_fail(error, VG_UNREADABLE, "%s is not valid XML (line %lu: %s); copy or export the package again",
                   self->name, (unsigned long)XML_GetCurrentLineNumber(self->parser), XML_ErrorString(problem));
}

enum vg_status vg_xml_read(const struct vg_location *location, vg_xml_visitor *visit, void *context,
                           struct vg_error *error)
{
    struct vg_file file;
    enum vg_status status = vg_file_open(location, &file, error);
    if (status)
        return status;

    struct reader self = {
        .name = location->name,
        .parser = XML_ParserCreate(NULL),
        .visit = visit,
        .context = context,
        .error = error,
    };
    status = self.parser ? read_document(&self, &file, error) : vg_fail_memory(error);

    XML_ParserFree(self.parser);
    vg_file_close(&file);
    return status;
}

/* These two are given the parser, whose user data is the buffer for the name. */
static void keep_root_name(void *parser, const char *name, const char **attributes)
{
    (void)attributes;
    snprintf(XML_GetUserData(parser), VG_XML_NAME_SIZE, "%s", without_prefix(name));
    XML_StopParser(parser, XML_FALSE);
}

/* A DOCTYPE names the root too, and parsing must not go on into its declarations. */
static void keep_doctype_name(void *parser, const char *name, const char *system_id, const char *public_id, int subset)
{
    (void)system_id, (void)public_id, (void)subset;
    keep_root_name(parser, name, NULL);
}

enum vg_status vg_xml_root(const struct vg_location *location, char name[VG_XML_NAME_SIZE], struct vg_error *error)
{
    *name = '\0';
    struct vg_file file;
    enum vg_status status = vg_file_open(location, &file, error);
    if (status)
        return status;

    XML_Parser parser = XML_ParserCreate(NULL);
    if (parser) {
        XML_SetUserData(parser, name);
        XML_UseParserAsHandlerArg(parser);
        XML_SetStartDoctypeDeclHandler(parser, keep_doctype_name);
        XML_SetStartElementHandler(parser, keep_root_name);
    }
    status = parser ? parse_file(parser, &file, ROOT_SEARCH_BYTES, location->name, error) : vg_fail_memory(error);

    XML_ParserFree(parser);
    vg_file_close(&file);
    return status;
}
