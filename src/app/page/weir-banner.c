#include "weir-banner.h"

struct _WeirBanner
{
  GtkBox parent_instance;

  GtkLabel *label; /* (unowned) */
};

G_DEFINE_FINAL_TYPE (WeirBanner, weir_banner, GTK_TYPE_BOX)

static void
weir_banner_class_init (WeirBannerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_ALERT);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/example/Weir/weir-banner.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirBanner, label);
}

static void
weir_banner_init (WeirBanner *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
weir_banner_set_message (WeirBanner *self, const char *message)
{
  g_autofree char *valid = message != NULL ? g_utf8_make_valid (message, -1) : NULL;

  if (valid != NULL)
    gtk_label_set_label (self->label, valid);
  gtk_widget_set_visible (GTK_WIDGET (self), valid != NULL);
}
