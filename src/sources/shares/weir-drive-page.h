#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* A WeirDrivePage is what Weir takes from a web page of Google Drive, which is a folder's view, the
 * form that warns of a file too large to scan for viruses, or an error. */
typedef struct
{
  GString *title;    /* (owned) */
  GString *error;    /* (owned) These are Drive's words for why it does not send a file. */
  GString *form_url; /* (owned) (nullable) Sending the form requests this URL. */
  gboolean is_folder;
  /* (owned) These arrays have a GString for each entry of a folder, which may be empty. */
  GPtrArray *links;
  GPtrArray *names; /* (owned) */
} WeirDrivePage;

/* @self must be cleared afterwards, even if the reading fails. @cancellable is nullable. */
gboolean weir_drive_page_read (WeirDrivePage *self,
                               const char *html,
                               GCancellable *cancellable,
                               GError **error);
void weir_drive_page_clear (WeirDrivePage *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeirDrivePage, weir_drive_page_clear)

G_END_DECLS
