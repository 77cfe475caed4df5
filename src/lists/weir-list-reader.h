#pragma once

#include "weir-import.h"
#include "weir-line-input.h"

G_BEGIN_DECLS

#define WEIR_MAX_DOCUMENT (256 << 20)

/* One list being read: what every format hands its findings to. Once error is set, the input ends
 * and further findings are ignored, so the formats need not check. */
typedef struct
{
  const WeirImport *import;
  const WeirListSink *sink;
  gpointer user_data;
  WeirImportReport *report;
  GCancellable *cancellable;
  WeirLineInput *input;
  guint64 size; /* Of the input, or 0 if unknown. */
  guint added;
  const char *part; /* The sheet or the archive's member that is being read, or NULL. */
  gboolean in_zip;
  gboolean is_sheet;    /* The input is a workbook's sheet, with tabs between its cells. */
  gboolean has_column;  /* One of those that the user asked for has been found. */
  GHashTable *headings; /* Owned; nullable: those worth a mention → whether they were used. */
  GError *error;        /* Owned. */
} WeirListReader;

/* Hands @entry on, or the series that it stands for, unless it must be refused. */
void weir_list_reader_add (WeirListReader *reader, const WeirEntry *entry);
/* Adds the URLs in running text, and returns how many there were. */
guint weir_list_reader_add_prose (WeirListReader *reader, guint64 line, const char *text);
/* @text as a checksum, which may be NULL. If a digest is @promised, a damaged one is noted. */
char *weir_list_reader_parse_checksum (WeirListReader *reader,
                                       guint64 line,
                                       const char *text,
                                       gboolean promised);
/* Sets the size of @entry from @text, which may be NULL. A number that names no unit of its own
 * counts units of @unit bytes. If @unit is 0 too, the number could be in bytes or in kB, so the
 * size is only a rough one. */
void weir_list_reader_parse_size (WeirEntry *entry, const char *text, gint64 unit);
/* A name for WeirEntry from a folder and a file name. Both and the result are nullable. */
char *weir_list_reader_join_name (const char *folder, const char *name);

/* A line that yields nothing. A NULL @reason means that it has no URL. */
void
weir_list_reader_skip (WeirListReader *reader, guint64 line, const char *reason, const char *text);
/* A download that is left out. */
void weir_list_reader_refuse (WeirListReader *reader,
                              guint64 line,
                              const char *reason,
                              const char *text);
void weir_list_reader_refuse_relative (WeirListReader *reader, guint64 line, const char *text);
void weir_list_reader_refuse_length (WeirListReader *reader, guint64 line, const char *text);

void
weir_list_reader_warn (WeirListReader *reader, guint64 line, const char *reason, const char *text);

/* A column or key that looks like a checksum, a name or a link. If none of its mentions is as
 * @used, the report names it. */
void weir_list_reader_mention (WeirListReader *reader, const char *heading, gboolean used);

/* Adds @entry, whose URL may be relative to @base; that is nullable, and yields to the user's. */
void weir_list_reader_add_relative (WeirListReader *reader, const char *base, WeirEntry entry);

void weir_list_reader_fail (WeirListReader *reader, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* Fails unless a document of @size bytes may be parsed whole. */
gboolean weir_list_reader_check_document (WeirListReader *reader, guint64 size);

G_END_DECLS
