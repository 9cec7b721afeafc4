package suite

import "context"

// Settings has 100 optional fields.
type Settings struct {
	AccentName      string  `json:"accent_name,omitempty"`                                       // A setting.
	AccentSize      int     `json:"accent_size,omitempty" jsonschema:"minimum=0" check:"min=0"`  // A setting.
	AccessEnabled   bool    `json:"access_enabled,omitempty"`                                    // A setting.
	AccessRatio     float64 `json:"access_ratio,omitempty"`                                      // A setting.
	AlertName       string  `json:"alert_name,omitempty"`                                        // A setting.
	AlertSize       int     `json:"alert_size,omitempty" jsonschema:"minimum=0" check:"min=0"`   // A setting.
	ArchiveEnabled  bool    `json:"archive_enabled,omitempty"`                                   // A setting.
	ArchiveRatio    float64 `json:"archive_ratio,omitempty"`                                     // A setting.
	AuditName       string  `json:"audit_name,omitempty"`                                        // A setting.
	AuditSize       int     `json:"audit_size,omitempty" jsonschema:"minimum=0" check:"min=0"`   // A setting.
	AvatarEnabled   bool    `json:"avatar_enabled,omitempty"`                                    // A setting.
	AvatarRatio     float64 `json:"avatar_ratio,omitempty"`                                      // A setting.
	BackupName      string  `json:"backup_name,omitempty"`                                       // A setting.
	BackupSize      int     `json:"backup_size,omitempty" jsonschema:"minimum=0" check:"min=0"`  // A setting.
	BadgeEnabled    bool    `json:"badge_enabled,omitempty"`                                     // A setting.
	BadgeRatio      float64 `json:"badge_ratio,omitempty"`                                       // A setting.
	BannerName      string  `json:"banner_name,omitempty"`                                       // A setting.
	BannerSize      int     `json:"banner_size,omitempty" jsonschema:"minimum=0" check:"min=0"`  // A setting.
	BillingEnabled  bool    `json:"billing_enabled,omitempty"`                                   // A setting.
	BillingRatio    float64 `json:"billing_ratio,omitempty"`                                     // A setting.
	BorderName      string  `json:"border_name,omitempty"`                                       // A setting.
	BorderSize      int     `json:"border_size,omitempty" jsonschema:"minimum=0" check:"min=0"`  // A setting.
	BranchEnabled   bool    `json:"branch_enabled,omitempty"`                                    // A setting.
	BranchRatio     float64 `json:"branch_ratio,omitempty"`                                      // A setting.
	BudgetName      string  `json:"budget_name,omitempty"`                                       // A setting.
	BudgetSize      int     `json:"budget_size,omitempty" jsonschema:"minimum=0" check:"min=0"`  // A setting.
	BufferEnabled   bool    `json:"buffer_enabled,omitempty"`                                    // A setting.
	BufferRatio     float64 `json:"buffer_ratio,omitempty"`                                      // A setting.
	CacheName       string  `json:"cache_name,omitempty"`                                        // A setting.
	CacheSize       int     `json:"cache_size,omitempty" jsonschema:"minimum=0" check:"min=0"`   // A setting.
	CalendarEnabled bool    `json:"calendar_enabled,omitempty"`                                  // A setting.
	CalendarRatio   float64 `json:"calendar_ratio,omitempty"`                                    // A setting.
	CanvasName      string  `json:"canvas_name,omitempty"`                                       // A setting.
	CanvasSize      int     `json:"canvas_size,omitempty" jsonschema:"minimum=0" check:"min=0"`  // A setting.
	ChannelEnabled  bool    `json:"channel_enabled,omitempty"`                                   // A setting.
	ChannelRatio    float64 `json:"channel_ratio,omitempty"`                                     // A setting.
	ChartName       string  `json:"chart_name,omitempty"`                                        // A setting.
	ChartSize       int     `json:"chart_size,omitempty" jsonschema:"minimum=0" check:"min=0"`   // A setting.
	ClockEnabled    bool    `json:"clock_enabled,omitempty"`                                     // A setting.
	ClockRatio      float64 `json:"clock_ratio,omitempty"`                                       // A setting.
	ColorName       string  `json:"color_name,omitempty"`                                        // A setting.
	ColorSize       int     `json:"color_size,omitempty" jsonschema:"minimum=0" check:"min=0"`   // A setting.
	ColumnEnabled   bool    `json:"column_enabled,omitempty"`                                    // A setting.
	ColumnRatio     float64 `json:"column_ratio,omitempty"`                                      // A setting.
	CommentName     string  `json:"comment_name,omitempty"`                                      // A setting.
	CommentSize     int     `json:"comment_size,omitempty" jsonschema:"minimum=0" check:"min=0"` // A setting.
	ContrastEnabled bool    `json:"contrast_enabled,omitempty"`                                  // A setting.
	ContrastRatio   float64 `json:"contrast_ratio,omitempty"`                                    // A setting.
	CursorName      string  `json:"cursor_name,omitempty"`                                       // A setting.
	CursorSize      int     `json:"cursor_size,omitempty" jsonschema:"minimum=0" check:"min=0"`  // A setting.
	DebugEnabled    bool    `json:"debug_enabled,omitempty"`                                     // A setting.
	DebugRatio      float64 `json:"debug_ratio,omitempty"`                                       // A setting.
	DensityName     string  `json:"density_name,omitempty"`                                      // A setting.
	DensitySize     int     `json:"density_size,omitempty" jsonschema:"minimum=0" check:"min=0"` // A setting.
	DigestEnabled   bool    `json:"digest_enabled,omitempty"`                                    // A setting.
	DigestRatio     float64 `json:"digest_ratio,omitempty"`                                      // A setting.
	DomainName      string  `json:"domain_name,omitempty"`                                       // A setting.
	DomainSize      int     `json:"domain_size,omitempty" jsonschema:"minimum=0" check:"min=0"`  // A setting.
	DraftEnabled    bool    `json:"draft_enabled,omitempty"`                                     // A setting.
	DraftRatio      float64 `json:"draft_ratio,omitempty"`                                       // A setting.
	EditorName      string  `json:"editor_name,omitempty"`                                       // A setting.
	EditorSize      int     `json:"editor_size,omitempty" jsonschema:"minimum=0" check:"min=0"`  // A setting.
	ExportEnabled   bool    `json:"export_enabled,omitempty"`                                    // A setting.
	ExportRatio     float64 `json:"export_ratio,omitempty"`                                      // A setting.
	FeedName        string  `json:"feed_name,omitempty"`                                         // A setting.
	FeedSize        int     `json:"feed_size,omitempty" jsonschema:"minimum=0" check:"min=0"`    // A setting.
	FilterEnabled   bool    `json:"filter_enabled,omitempty"`                                    // A setting.
	FilterRatio     float64 `json:"filter_ratio,omitempty"`                                      // A setting.
	FolderName      string  `json:"folder_name,omitempty"`                                       // A setting.
	FolderSize      int     `json:"folder_size,omitempty" jsonschema:"minimum=0" check:"min=0"`  // A setting.
	FontEnabled     bool    `json:"font_enabled,omitempty"`                                      // A setting.
	FontRatio       float64 `json:"font_ratio,omitempty"`                                        // A setting.
	FooterName      string  `json:"footer_name,omitempty"`                                       // A setting.
	FooterSize      int     `json:"footer_size,omitempty" jsonschema:"minimum=0" check:"min=0"`  // A setting.
	GalleryEnabled  bool    `json:"gallery_enabled,omitempty"`                                   // A setting.
	GalleryRatio    float64 `json:"gallery_ratio,omitempty"`                                     // A setting.
	GridName        string  `json:"grid_name,omitempty"`                                         // A setting.
	GridSize        int     `json:"grid_size,omitempty" jsonschema:"minimum=0" check:"min=0"`    // A setting.
	HeaderEnabled   bool    `json:"header_enabled,omitempty"`                                    // A setting.
	HeaderRatio     float64 `json:"header_ratio,omitempty"`                                      // A setting.
	HistoryName     string  `json:"history_name,omitempty"`                                      // A setting.
	HistorySize     int     `json:"history_size,omitempty" jsonschema:"minimum=0" check:"min=0"` // A setting.
	IconEnabled     bool    `json:"icon_enabled,omitempty"`                                      // A setting.
	IconRatio       float64 `json:"icon_ratio,omitempty"`                                        // A setting.
	ImportName      string  `json:"import_name,omitempty"`                                       // A setting.
	ImportSize      int     `json:"import_size,omitempty" jsonschema:"minimum=0" check:"min=0"`  // A setting.
	InboxEnabled    bool    `json:"inbox_enabled,omitempty"`                                     // A setting.
	InboxRatio      float64 `json:"inbox_ratio,omitempty"`                                       // A setting.
	IndexName       string  `json:"index_name,omitempty"`                                        // A setting.
	IndexSize       int     `json:"index_size,omitempty" jsonschema:"minimum=0" check:"min=0"`   // A setting.
	InviteEnabled   bool    `json:"invite_enabled,omitempty"`                                    // A setting.
	InviteRatio     float64 `json:"invite_ratio,omitempty"`                                      // A setting.
	LabelName       string  `json:"label_name,omitempty"`                                        // A setting.
	LabelSize       int     `json:"label_size,omitempty" jsonschema:"minimum=0" check:"min=0"`   // A setting.
	LayoutEnabled   bool    `json:"layout_enabled,omitempty"`                                    // A setting.
	LayoutRatio     float64 `json:"layout_ratio,omitempty"`                                      // A setting.
	LegendName      string  `json:"legend_name,omitempty"`                                       // A setting.
	LegendSize      int     `json:"legend_size,omitempty" jsonschema:"minimum=0" check:"min=0"`  // A setting.
	LicenseEnabled  bool    `json:"license_enabled,omitempty"`                                   // A setting.
	LicenseRatio    float64 `json:"license_ratio,omitempty"`                                     // A setting.
}

// Configure takes settings.
//
//toolgen:tool
func Configure(_ context.Context, s Settings) (Count, error) {
	return Count{len(s.AccentName) + s.AlertSize + len(s.LegendName) + s.LegendSize}, nil
}
