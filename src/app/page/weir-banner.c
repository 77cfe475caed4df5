#include "weir-banner.h"

struct _WeirBanner
{
  GtkBox parent_instance;

  GtkLabel *label; /* (unowned) */

  int rank;
  guint turn; /* A later message has a higher turn. The turn is 0 while there is no message. */
};

struct _WeirMessageSlot
{
  GtkBox parent_instance;
};

G_DEFINE_FINAL_TYPE (WeirBanner, weir_banner, GTK_TYPE_BOX)
G_DEFINE_FINAL_TYPE (WeirMessageSlot, weir_message_slot, GTK_TYPE_BOX)

static void
collect_banners (GtkWidget *widget, GPtrArray *banners)
{
  if (WEIR_IS_BANNER (widget))
    {
      g_ptr_array_add (banners, widget);
      return;
    }
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    collect_banners (child, banners);
}

static gboolean
goes_before (const WeirBanner *one, const WeirBanner *other)
{
  return other == NULL ||
         (one->rank != other->rank ? one->rank > other->rank : one->turn > other->turn);
}

static void
show_one (GtkWidget *container)
{
  g_autoptr (GPtrArray) banners = g_ptr_array_new ();
  const WeirBanner *chosen = NULL;

  collect_banners (container, banners);
  for (guint i = 0; i < banners->len; i++)
    {
      const WeirBanner *banner = banners->pdata[i];

      if (banner->turn != 0 && goes_before (banner, chosen))
        chosen = banner;
    }
  for (guint i = 0; i < banners->len; i++)
    gtk_widget_set_visible (banners->pdata[i], banners->pdata[i] == chosen);
}

static void
weir_banner_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  WEIR_BANNER (object)->rank = g_value_get_int (value);
}

static void
weir_banner_class_init (WeirBannerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->set_property = weir_banner_set_property;
  g_object_class_install_property (G_OBJECT_CLASS (klass), 1,
                                   g_param_spec_int ("rank", NULL, NULL, G_MININT, G_MAXINT, 0,
                                                     G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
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
  static guint last_turn;
  g_autofree char *valid = message != NULL ? g_utf8_make_valid (message, -1) : NULL;
  GtkWidget *slot = gtk_widget_get_ancestor (GTK_WIDGET (self), WEIR_TYPE_MESSAGE_SLOT);

  if (valid != NULL)
    gtk_label_set_label (self->label, valid);
  /* A message that only changes its words, as a count does, keeps its turn. */
  if ((valid != NULL) == (self->turn != 0))
    return;
  self->turn = valid != NULL ? ++last_turn : 0;
  show_one (slot != NULL ? slot : GTK_WIDGET (self));
}

static void
weir_message_slot_class_init (WeirMessageSlotClass *klass)
{
}

static void
weir_message_slot_init (WeirMessageSlot *self)
{
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
}
