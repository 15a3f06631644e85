{# How a cell of text becomes a value. Loading, retyping and the served model all use these. #}

{% set plain_number = "'-?(0|[1-9]\\d{0,14})(\\.\\d+)?([eE][-+]\\d\\d?)?'" %}
{% set exponent = "([eE]([-+]?0?\\d{1,2}|-\\d{3}))?" %}
{% set with_point = "'[-+]?((\\d+|[1-9]\\d{0,2}([, '']\\d{3})+|[1-9]\\d?(,\\d\\d)+,\\d{3})(\\.\\d*)?|\\.\\d+)" ~ exponent ~ "'" %}
{% set with_comma = "'[-+]?((\\d+|[1-9]\\d{0,2}([. '']\\d{3})+)(,\\d+)?|,\\d+)" ~ exponent ~ "'" %}
{% set either_mark = "'[-+]?[1-9]\\d{0,2}[.,]\\d{3}'" %}
{% set currency = "(?:(?:US|HK|NT|R|A|C|S)?\\p{Sc}|元|円|(?i:RMB|CNY|USD|EUR|GBP|CHF|INR|BRL|PLN|zł|kr|Rs\\.?))" %}
{% set compact_date = "'(19|20)\\d\\d(0[1-9]|1[0-2])(0[1-9]|[12]\\d|3[01])?'" %}
{% set duration = "'(?:(-?\\d{1,6}) days?,? )?([-+]?)(?:(\\d{1,9}):)?(\\d{1,9}):([0-5]\\d(?:\\.\\d+)?)'" %}
{% set year_last = "'\\d{1,2}-\\d{1,2}-\\d{4}'" %}

{% macro plain_pattern() %}{{ plain_number[1:-1] }}{% endmacro %}

{# Without the spaces around it, or the ="0012" that exports wrap around it for Excel. #}
{% macro trimmed(cell) -%}
nullif(regexp_replace(
    regexp_replace({{ cell }}, '^[\s\pZ\x{0}\x{feff}\x{200b}]+|[\s\pZ\x{0}\x{feff}\x{200b}]+$', '', 'g'),
    '^="(.*)"$', '\1'
), '')
{%- endmacro %}

{% macro exact_id(cell) -%}
case when regexp_full_match({{ cell }}, '[\w+-]+') then {{ cell }} else {{ trimmed(cell) }} end
{%- endmacro %}

{# Without the apostrophe that our own CSV files put before a cell that matches `formula`. #}
{% macro unescaped(text, formula) -%}
if(starts_with({{ text }}, '''') and regexp_matches({{ text }}[2:], {{ formula | literal }}), {{ text }}[2:], {{ text }})
{%- endmacro %}

{# `labels` has 1 or 0 for each cell that says who left. #}
{% macro label(cell, labels) -%}
{% if labels %}
case {{ cell }}
    {% for text, value in labels.items() %}
    when {{ text | literal }} then {{ value }}
    {% endfor %}
end::tinyint
{%- else %}
null::tinyint
{%- endif %}
{%- endmacro %}

{% macro tidy(cell) -%}
case
    when regexp_full_match({{ cell }}, '[!-<>-~]([ -~]*[!-~])?') then {{ cell }}
    else replace(nfc_normalize({{ trimmed(cell) }}), chr(160), ' ')
end
{%- endmacro %}

{# The macros below take tidy text. "None" is a category, but no number, date or label. #}
{% macro known(text, missing, is_category=false) -%}
case
    when lower({{ text }}) not in (
        'na', 'n/a', 'n.a.', 'nan', 'nat', '<na>', 'null', '(null)', '<null>', '[null]', '\n', '-', '--', '—', '?',
        '.', '#n/a', '#null!', '#value!', '#div/0!', '#ref!', '#name?', '#num!', '空', '空值'
        {% if not is_category %}, 'none', 'nil', '无', '0000-00-00', 'infinity', '-infinity', '-nan', '-nan(ind)', '-1.#ind', '1.#qnan'{% endif %}
        {% for spelling in missing %}, {{ spelling.strip().lower() | literal }}{% endfor %}
    ) then {{ text }}
end
{%- endmacro %}

{# The result of a division by zero, as Python, R, Java, C, Oracle and old Windows programs print it. #}
{% set infinities = [
    "inf", "+inf", "-inf", "infinity", "+infinity", "-infinity", "∞", "+∞", "-∞", "−∞", "~", "-~", "1.#inf", "-1.#inf"
] %}

{# A code or a flag reads the same whether it came as text or with a type: 415.0 is 415, TRUE is true. #}
{% macro category(text) -%}
case
    when lower({{ text }}) in ('true', 'false') then lower({{ text }})
    when ends_with({{ text }}, '0') then regexp_replace({{ text }}, '^(-?\d+)\.0+$', '\1')
    else {{ text }}
end
{%- endmacro %}

{# 36:15:00, or 1 day 12:15:00, in seconds. Four decimals cannot be taken for thousands. #}
{% macro seconds(text) -%}
list_transform([regexp_extract({{ text }}, {{ duration }}, ['d', 'sign', 'h', 'm', 's'])], lambda part: replace((
    coalesce(try_cast(part.d as bigint), 0) * 86400 + if(part.sign = '-', -1, 1)
        * (coalesce(try_cast(part.h as bigint), 0) * 3600 + try_cast(part.m as bigint) * 60 + try_cast(part.s as decimal(8, 4)))
)::varchar, '.0000', ''))[1]
{%- endmacro %}

{# Sign, digits and marks: no currency or percent sign, (12) or 12- as -12, and a duration in seconds. #}
{% macro digits(text) -%}
case when regexp_full_match({{ text }}, {{ duration }}) then {{ seconds(text) }} else
regexp_replace(regexp_replace(regexp_replace(
    translate({{ text }}, '０１２３４５６７８９．，－＋％（）−–’' || chr(8239) || chr(8201), '0123456789.,-+%()--''  '),
    '^([-+(]?) ?{{ currency }} ?', '\1'),
    ' ?(?:{{ currency }}|%)([-)]?)$', '\1'),
    '^\((.*)\)$|^(.*\d)-$', '-\1\2'
) end
{%- endmacro %}

{% macro is_percent(text) -%}
regexp_matches({{ text }}, '[%％][-)]?$')
{%- endmacro %}

{# `mark` is the decimal mark. It decides ambiguous cells, and cannot also separate thousands. #}
{% macro number(text, digits, mark) -%}
try_cast(
    case
        when regexp_full_match({{ digits }}, {{ with_point }})
            {% if mark == "," %}
            and not regexp_full_match({{ digits }}, {{ either_mark }}) and not contains({{ digits }}, ',')
            {% endif %}
            then translate({{ digits }}, ', ''', '')
        when regexp_full_match({{ digits }}, {{ with_comma }})
            {% if mark == "." %}
            and not contains({{ digits }}, '.')
            {% endif %}
            then translate({{ digits }}, ',. ''', '.')
    end || if({{ is_percent(text) }}, 'e-2', '')
    as double
)
{%- endmacro %}

{# SAS and web servers put a colon before the time: 31MAR2026:14:05:00. #}
{% macro without_time(text) -%}
regexp_replace({{ text }}, '(?:[ T]+(?:上午 ?|下午 ?)?|([A-Za-z]{3}/?\d{2,4}):)\d{1,2}(:\d\d|\.\d\d\.\d\d).*$', '\1')
{%- endmacro %}

{# The text that gives a row's month: one cell, or the year's and the month's joined by a bar. #}
{% macro month_cell(fields) -%}
{{ without_time(fields[0]) if fields | length == 1 else "concat(" ~ fields | join(", '|', ") ~ ")" }}
{%- endmacro %}

{# A date's parts joined by hyphens, which SAS leaves out of 31MAR2026 and MAR2026. #}
{% macro date_parts(text) -%}
rtrim(regexp_replace(
    regexp_replace({{ without_time(text) }}, '^(\d\d?)([A-Za-z]{3})(\d\d|\d{4})$|^([A-Za-z]{3})((?:19|20)\d\d)$', '\1\4-\2\5-\3'),
    '[-/., 年月日]+', '-', 'g'
), '-')
{%- endmacro %}

{% macro parsed(text, format) -%}
try_strptime({{ text }}, {{ format | literal }})::date
{%- endmacro %}

{# `format` is the user's, or only says whether the day or the month leads. #}
{% macro date(text, parts, format) -%}
coalesce(
    {% if format and format not in ("%d/%m/%Y", "%m/%d/%Y") %}
    {{ parsed(text, format) }},
    {{ parsed(without_time(text), format) }},
    {% endif %}
    case
        when regexp_full_match({{ parts }}, '\d{4}-\d{1,2}-\d{1,2}') then try_cast({{ parts }} as date)
        when regexp_full_match({{ parts }}, '(19|20)\d\d-\d{1,2}') then try_cast({{ parts }} || '-01' as date)
        when regexp_full_match({{ parts }}, {{ compact_date }})
            then {{ parsed("left(" ~ parts ~ " || '01', 8)", "%Y%m%d") }}
        when regexp_full_match({{ parts }}, {{ year_last }}) then
            {% if not (format or "").startswith(("%d", "%m")) %}
            case
                when split_part({{ parts }}, '-', 1)::integer > 12
                    or split_part({{ parts }}, '-', 1)::integer = split_part({{ parts }}, '-', 2)::integer
                    then {{ parsed(parts, "%d-%m-%Y") }}
                when split_part({{ parts }}, '-', 2)::integer > 12 then {{ parsed(parts, "%m-%d-%Y") }}
            end
            {% else %}
            {{ parsed(parts, "%d-%m-%Y" if format.startswith("%d") else "%m-%d-%Y") }}
            {% endif %}
        when regexp_full_match({{ parts }}, '\d{1,2}-[a-zA-Z]{3}-\d\d')  -- Oracle's default; 50 is 1950
            then {{ parsed("regexp_replace(regexp_replace(" ~ parts ~ ", '-([0-4]\\d)$', '-20\\1'), '-(\\d\\d)$', '-19\\1')", "%d-%b-%Y") }}
        when regexp_matches({{ parts }}, '[a-zA-Z]{3}.*-\d{4}$')
            then try_strptime({{ parts }}, ['%d-%b-%Y', '%d-%B-%Y', '%b-%d-%Y', '%B-%d-%Y', '%b-%Y', '%B-%Y'])::date
        when regexp_full_match({{ text }}, '[1-6]\d{4}(\.\d+)?')  -- Excel's serial number
            then date '1899-12-30' + floor({{ text }}::double)::integer
    end
)
{%- endmacro %}

{# For the exported query, which must read true and false as loading does. #}
{% macro lower_truths(text) -%}
case when lower({{ text }}) in ('true', 'false') then lower({{ text }}) else {{ text }} end
{%- endmacro %}

{# A number outside its declared range is a placeholder, and so missing. #}
{% macro within(number, bounds) -%}
case when {{ number }} is not null
{%- if bounds[0] is not none %} and {{ number }} >= {{ bounds[0] | literal }}{% endif %}
{%- if bounds[1] is not none %} and {{ number }} <= {{ bounds[1] | literal }}{% endif %} then {{ number }} end
{%- endmacro %}
