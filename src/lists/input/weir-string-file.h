#pragma once

#include "weir-list-reader.h"

G_BEGIN_DECLS

/* A WeirStringFile keeps numbered strings in a temporary file. A workbook can have too many strings
 * to keep in memory. */
typedef struct _WeirStringFile WeirStringFile;

WeirStringFile *weir_string_file_new (WeirListReader *reader);
void weir_string_file_free (WeirStringFile *self);

/* Adds @text and returns its number, which counts from 0. */
guint weir_string_file_add (WeirStringFile *self, const char *text);

/* Returns the string with this @number, or an empty string if there is no such string. */
char *weir_string_file_dup (WeirStringFile *self, guint64 number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirStringFile, weir_string_file_free)

G_END_DECLS
