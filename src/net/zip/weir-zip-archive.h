#pragma once

#include "weir-redirect-target.h"
#include "weir-zip-directory.h"
#include "weir-zip-range.h"

G_BEGIN_DECLS

/* An archive is what is known of one version of a zip on a server. It fetches the zip's directory
 * by itself, and then hands out ranges, all of which are held to that version. */

typedef enum
{
  WEIR_ZIP_PROBING,  /* The archive asks for the zip's length and version. */
  WEIR_ZIP_LOCATING, /* It fetches the tail, which says where the directory is. */
  WEIR_ZIP_FETCHING, /* It fetches the directory. */
  WEIR_ZIP_FETCHED,  /* It has the directory's bytes, and no member has been asked for. */
  WEIR_ZIP_READING,  /* A thread reads the directory. */
  WEIR_ZIP_KNOWN,
} WeirZipStage;

typedef struct
{
  /* Others only read these members, except that they add and remove their watchers. */
  WeirZipStage stage;
  /* (owned) (nullable) This is the range of the current stage, until the directory is known. If it
   * has an error, the archive has failed. */
  WeirZipRange *range;
  GPtrArray *watchers;         /* (owned) The array does not own the sources. */
  gint64 start;                /* The directory starts here. */
  WeirZipDirectory *directory; /* (owned) (nullable) */
  /* (owned) (nullable) This is the directory of the earlier version that the user has chosen from.
   */
  WeirZipDirectory *listed;
  gboolean is_outdated; /* A reader sets this once the server has shown another version. */

  /*< private >*/
  WeirTransport *transport; /* (owned) */
  WeirRequest request;
  GSource *watcher;    /* (owned) */
  gboolean may_refuse; /* The server answered the request for one byte with the whole zip. */
  WeirZipRange *tail;  /* (owned) (nullable) */
  GQueue shared;       /* (owned) These are the latest ranges of small members, the newest first. */
  guint8 *was_asked;   /* (owned) (nullable) Each member has an element. */
  WeirRedirectTarget target;
  gint64 last_offset; /* The last small member that was asked for starts here, or -1. */
  gint64 credit;      /* This many bytes may be fetched that nobody has asked for. */
} WeirZipArchive;

/* Opens the zip that @request links into. @listed is nullable. */
WeirZipArchive *weir_zip_archive_new (WeirTransport *transport,
                                      const WeirRequest *request,
                                      WeirZipDirectory *listed);
WeirZipArchive *weir_zip_archive_ref (WeirZipArchive *self);
void weir_zip_archive_unref (WeirZipArchive *self);

/* Goes on to WEIR_ZIP_KNOWN once the directory's bytes have come. Call this at each waking. */
void weir_zip_archive_want_members (WeirZipArchive *self);
gboolean weir_zip_archive_is_usable (const WeirZipArchive *self);

/* Returns the member at @path, if it can be unpacked and is as it was listed. */
const WeirZipMember *weir_zip_archive_find (WeirZipArchive *self, const char *path, GError **error);
/* Returns what must be added to an offset in the directory to get one in the file. */
gint64 weir_zip_archive_get_shift (const WeirZipArchive *self);

/* Returns a range that holds the start of @member, and most likely all of it. A small member shares
 * its range with its neighbours. */
WeirZipRange *weir_zip_archive_open_member (WeirZipArchive *self, const WeirZipMember *member);
/* Returns a range for one reader. */
WeirZipRange *weir_zip_archive_open_range (WeirZipArchive *self, gint64 start, gint64 end);
/* Learns from the reply to @range where the zip's link redirects to. Further ranges are asked for
 * there first, which spares a request each. */
void weir_zip_archive_review_target (WeirZipArchive *self, const WeirZipRange *range);
/* Gives @range to no further member, because one has given up on it. */
void weir_zip_archive_forsake (WeirZipArchive *self, WeirZipRange *range);
/* Stops reading ahead where no member is reading. */
void weir_zip_archive_stop_idle_ranges (WeirZipArchive *self);

/* Returns roughly how many bytes of memory the archive holds. */
gsize weir_zip_archive_get_weight (const WeirZipArchive *self);

G_END_DECLS
