#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A zip ends with its directory, which says where each member lies. These pure functions read that
 * directory, and trust nothing in it. */

/* The records that say where the directory is lie within this many bytes of a zip's end. */
#define WEIR_ZIP_TAIL (56 + 20 + 22 + 65535)
/* A directory with the records after it may be this large. */
#define WEIR_ZIP_MAX_DIRECTORY (64 << 20)
/* The header in front of a member's bytes has this size, without its name and its extra fields. */
#define WEIR_ZIP_HEADER 30

#define WEIR_ZIP_STORED 0
#define WEIR_ZIP_DEFLATED 8

typedef struct
{
  /* (unowned) The path is in UTF-8. None of its parts is empty, "." or "..". */
  const char *path;
  gint64 offset; /* The member's header starts here. */
  gint64 limit;  /* Whatever follows the member starts here. */
  gint64 packed_size;
  gint64 size;
  gint64 time;      /* This is the time in Unix seconds, or -1 if the zip has only the next one. */
  guint32 dos_time; /* This is the date and the time in an unknown time zone. */
  guint32 crc;
  guint16 method;
  guint16 name_size; /* The name in the zip has this many bytes. */
  gboolean is_encrypted;
} WeirZipMember;

typedef struct
{
  /* (owned) Each regular file is a WeirZipMember here, in the order of the offsets. */
  GArray *members;
  /* The directory says that it starts here. All offsets are too low by the same amount if something
   * has been put in front of the zip, such as a program that unpacks it. */
  gint64 start;
  guint n_links;    /* This many symbolic links are left out. */
  guint n_replaced; /* This many members are left out, because a later one has the same path. */

  /*< private >*/
  GStringChunk *paths; /* (owned) */
  GHashTable *by_path; /* (owned) */
} WeirZipDirectory;

/* Returns where the directory starts in a zip of @length bytes, or -1. @tail holds the zip's last
 * WEIR_ZIP_TAIL bytes, or all of a shorter zip. */
gint64 weir_zip_directory_locate (const guint8 *tail, gsize size, gint64 length, GError **error);

/* Reads @data, which holds a zip from the start of its directory to its end. */
WeirZipDirectory *weir_zip_directory_read (const guint8 *data, gsize size, GError **error);
WeirZipDirectory *weir_zip_directory_ref (WeirZipDirectory *self);
void weir_zip_directory_unref (WeirZipDirectory *self);

/* Returns the member at @path, or NULL. */
const WeirZipMember *weir_zip_directory_find (const WeirZipDirectory *self, const char *path);

/* Returns where the packed bytes of @member start, given the first WEIR_ZIP_HEADER bytes at its
 * offset. Returns -1 if those are no header, or if the packed bytes would pass the limit. */
gint64 weir_zip_member_find_data (const WeirZipMember *member, const guint8 *header);

/* Returns the time in Unix seconds, or -1. A time without a zone is taken as local. */
gint64 weir_zip_member_get_time (const WeirZipMember *member);
/* Returns the CRC in the form of weir-checksum.h. */
char *weir_zip_member_dup_checksum (const WeirZipMember *member);
/* Returns whether Weir can unpack @member. */
gboolean weir_zip_member_check (const WeirZipMember *member, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirZipDirectory, weir_zip_directory_unref)

G_END_DECLS
