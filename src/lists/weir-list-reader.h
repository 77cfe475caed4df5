#pragma once

#include "weir-import.h"
#include "weir-line-input.h"

G_BEGIN_DECLS

#define WEIR_MAX_DOCUMENT (256 << 20)

/* A WeirListReader is one list that is being read. Every format hands its findings to the reader,
 * which checks them and passes them to the sink.
 *
 * Once @error is set, the input ends and further findings are ignored. So a format need not check
 * for errors. */
typedef struct
{
  const WeirImport *import;  /* (unowned) */
  const WeirListSink *sink;  /* (unowned) */
  gpointer user_data;        /* (unowned) */
  WeirImportReport *report;  /* (unowned) */
  GCancellable *cancellable; /* (unowned) (nullable) */
  WeirLineInput *input;      /* (unowned) (nullable) */
  guint64 size;              /* This is the size of the input, or 0 if it is not known. */
  guint added;
  /* (unowned) (nullable) This is the name of the sheet, or of the file in an archive, that is being
   * read. */
  const char *part;
  const char *keywords; /* (unowned) (nullable) Each entry that is added gets these keywords. */
  gboolean in_zip;
  gboolean is_sheet;   /* The input is a workbook's sheet, with tabs between its cells. */
  gboolean has_column; /* At least one of the columns that the user asked for has been found. */
  /* (owned) (nullable) The table maps each heading that is worth a mention to whether it was
   * used. */
  GHashTable *headings;
  GHashTable *warned; /* (owned) (nullable) Each of these subjects has had its one warning. */
  GError *error;      /* (owned) (nullable) */
} WeirListReader;

/* Passes the @given entry to the sink, unless it must be refused. A series is first expanded into
 * its URLs. */
void weir_list_reader_add (WeirListReader *reader, const WeirEntry *given);
/* Adds the URLs in running text, and returns how many there were. */
guint weir_list_reader_add_prose (WeirListReader *reader, guint64 line, const char *text);
/* Returns the nullable @text as a checksum, or NULL. If a digest is @promised, a damaged digest is
 * noted. */
char *weir_list_reader_parse_checksum (WeirListReader *reader,
                                       guint64 line,
                                       const char *text,
                                       gboolean promised);
/* Returns the checksum at the end of a @link such as "a.zip#sha256=…", or NULL. */
char *weir_list_reader_parse_link_checksum (WeirListReader *reader, guint64 line, const char *link);
/* Sets the size of @entry from @text, which may be NULL. A number that names no unit of its own
 * counts units of @unit bytes. If @unit is 0 too, the number could be in bytes or in kB, so the
 * size is only a rough one. */
void weir_list_reader_parse_size (WeirEntry *entry, const char *text, gint64 unit);
/* Joins a folder and a file name into a name for a WeirEntry. Both arguments and the result are
 * nullable. */
char *weir_list_reader_join_name (const char *folder, const char *name);

/* Notes a line that yields nothing. A NULL @reason means that the line has no URL. */
void
weir_list_reader_skip (WeirListReader *reader, guint64 line, const char *reason, const char *text);
/* Notes a download that is left out. */
void weir_list_reader_refuse (WeirListReader *reader,
                              guint64 line,
                              const char *reason,
                              const char *text);
void weir_list_reader_refuse_relative (WeirListReader *reader, guint64 line, const char *text);
void weir_list_reader_refuse_length (WeirListReader *reader, guint64 line, const char *text);

void
weir_list_reader_warn (WeirListReader *reader, guint64 line, const char *reason, const char *text);

/* Records a column or key that looks like a checksum, a name or a link. The report names @heading
 * unless some call says that it was @used. */
void weir_list_reader_mention (WeirListReader *reader, const char *heading, gboolean used);

/* Adds @entry, whose URL may be relative to the nullable @base. A base that the user gave wins over
 * @base. */
void weir_list_reader_add_relative (WeirListReader *reader, const char *base, WeirEntry entry);
/* Adds the file whose name in @entry is also its path below the import's base. */
void weir_list_reader_add_path (WeirListReader *reader, WeirEntry entry);

void weir_list_reader_fail (WeirListReader *reader, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* Fails unless a document of @size bytes may be parsed whole. */
gboolean weir_list_reader_check_document (WeirListReader *reader, guint64 size);

G_END_DECLS
