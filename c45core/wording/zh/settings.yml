# A setting that is refused: where it was set, which setting it is, and a remedy.
invalid_in: '{place} 有误：{problem}'
invalid_setting: '`{path}` 的值无效。{remedy}'
invalid_with_flags: 所给的选项与 churn.yml 中的设置冲突。{remedy}
invalid_missing_key: '`{path}` 缺少 `{name}`。请在 `{path}` 之下缩进添加该设置。'
invalid_misspelt_key: 没有 `{path}` 这项设置。是否想写 `{nearest}`？
invalid_unknown_key: 没有 `{path}` 这项设置。请检查拼写和缩进。该层级可用的设置有：{known}。

# The remedies for pydantic's complaints.
invalid_no_value: 该设置不能为空。请填写一个值，或删除该设置以使用默认值。
invalid_needs_integer: 请填写整数，不要带单位。
invalid_needs_number: 请填写数字，不要带单位或百分号。例如 10% 应写作 0.1。
invalid_needs_boolean: 请填写 `true` 或 `false`。
invalid_needs_text: 请填写一段文本。若可能被 YAML 当作数字、日期或列表，请加上引号。
invalid_needs_section: '请在其下逐行缩进填写 `名称: 值`。'
invalid_needs_pair: 请在方括号中填写最小值和最大值，例如 [0, 600]。
invalid_needs_list: 请用方括号填写列表，例如 [a, b]。即使只有一项也要加方括号。
invalid_needs_choice: 请填写以下取值之一：{choices}。
invalid_needs_above: 请填写大于 {gt:g} 的数。
invalid_needs_at_least: 请填写不小于 {ge:g} 的数。
invalid_needs_at_most: 请填写不大于 {le:g} 的数。
invalid_empty_text: 请至少填写 {min_length} 个字符。
invalid_long_text: 请最多填写 {max_length} 个字符。
invalid_other: '{text}。'

# The remedies for single settings.
invalid_memory_limit: 请填写带单位的大小，例如 2GB 或 1500MB。
invalid_model_name: 只能使用文字、数字、空格、连字符和下划线。
invalid_notify: 请用小写填写 Prefect 通知块的类型和名称，例如 slack-webhook/churn。
invalid_table_name: 请指定要写入的表，格式为 name 或 schema.name。
invalid_timezone: 请按“地区/城市”填写时区，例如 Asia/Shanghai 或 Europe/Berlin。

# A settings file that cannot be read.
yaml_not_utf8: '{path} 不是 UTF-8 文本，无法读取。请以 UTF-8 编码重新保存。'
yaml_invalid_line: '{path} 第 {line} 行不是有效的 YAML（{error}）。请检查该行及上一行的缩进、冒号、引号和括号，标点须为半角。'
yaml_invalid: '{path} 不是有效的 YAML（{error}）。请用纯文本编辑器修正。'
yaml_not_settings: '{path} 中没有可识别的设置。请把每项设置写成 `名称: 值`，使用半角冒号，并在其后加一个空格。'
yaml_unreadable_value: '{path} 中有 YAML 无法读取的值（{error}）。请给该值加上引号。'
yaml_too_large: '{path} 超过 {limit:,} 字节，作为设置文件过大。请删除其中不属于设置的内容。'
yaml_aliases_too_large: '{path} 中的 YAML 别名（*name）展开后将超过 {limit:,} 字节。请删除重复引用其他别名的别名。'
yaml_too_deep: '{path} 的嵌套超过 {limit} 层，任何设置都不需要这么深。请检查是否有未闭合的括号，或有别名（*name）引用了它所在的值。'
