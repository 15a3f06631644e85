-- One row for each row of `cells`: the `carried` columns, and each attribute as its type.
-- Text that does not fit its type is kept beside the value where `keeps_unparsed` asks for it.
{% import "reading/conversions.sql" as convert %}
{% set dirty = conversions | rejectattr("is_clean") | list %}
{% set passed_on %}
{{ carried | join(", ") }},
{% for column in conversions if column.is_clean %}{{ column.source }}, {% endfor %}
{% for column in dirty if column.type != "category" %}{{ column.source }}_plain, {% endfor %}
{% endset %}
with cells as (
    {{ cells }}
),

-- Most cells are written as SQL would write them. They skip the later steps.
plain as (
    select
        {{ carried | join(", ") }},
    {% for column in conversions %}
        {% set cell = column.field %}
        {{ cell }} as {{ column.source }},
        {% if not column.is_clean and column.type != "category" %}
        case
            {% if missing %}
            when {{ cell }} in ({{ missing | map("trim") | map("literal") | join(", ") }}) then null
            {% endif %}
            {% if column.type == "number" %}
            {% if column.format == "," %}
            when regexp_full_match({{ cell }}, '-?\d+,\d+') then replace({{ cell }}, ',', '.')::double
            {% endif %}
            when regexp_full_match({{ cell }}, {{ convert.plain_number }})
                {{ "and not " ~ cell ~ " like '%.___'" if column.format == "," }}
                then {{ cell }}::double
            {% else %}
            when regexp_full_match({{ cell }}, '[1-9]\d{3}-\d\d-\d\d( [\d:.]+)?') then try_cast({{ cell }} as date)
            {% endif %}
        end as {{ column.source }}_plain,
        {% endif %}
    {% endfor %}
    from cells
),

tidied as (
    select
        {{ passed_on }}
    {% for column in dirty %}
        {% if column.type == "category" %}
        {{ convert.tidy(column.source) }} as {{ column.source }},
        {% else %}
        case when {{ column.source }}_plain is null then {{ convert.tidy(column.source) }} end as {{ column.source }},
        {% endif %}
    {% endfor %}
    from plain
),

present as (
    select
        {{ passed_on }}
    {% for column in dirty %}
        {{ convert.known(column.source, missing, column.type == "category") }} as {{ column.source }},
    {% endfor %}
    from tidied
),

prepared as (
    select
        *,
    {% for column in dirty %}
        {% if column.type == "number" %}
        {{ convert.digits(column.source) }} as {{ column.source }}_bare,
        {% elif column.type == "date" %}
        {{ convert.date_parts(column.source) }} as {{ column.source }}_bare,
        {% endif %}
    {% endfor %}
    from present
),

typed as (
    select
        *,
    {% for column in conversions %}
        {% if column.is_clean %}
        try_cast({{ column.source }} as {{ {"number": "double", "date": "date"}.get(column.type, "varchar") }})
        {% elif column.type == "number" %}
        coalesce({{ column.source }}_plain, {{ convert.number(column.source, column.source ~ "_bare", column.format) }})
        {% elif column.type == "date" %}
        coalesce({{ column.source }}_plain, {{ convert.date(column.source, column.source ~ "_bare", column.format) }})
        {% else %}
        {{ convert.category(column.source) }}
        {% endif %}
        as {{ column.source }}_value,
    {% endfor %}
    from prepared
)

select
    {{ carried | join(", ") }},
{% for column in conversions %}
    {{ column.source }}_value as {{ column.source }},
    {% if column.keeps_unparsed %}
    case when {{ column.source }}_value is null then {{ column.source }} end as {{ column.source }}_stray,
    {% endif %}
{% endfor %}
from typed
