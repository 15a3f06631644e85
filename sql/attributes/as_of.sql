-- One row for each subscriber of a snapshot, with the derived attributes as of its month's end.
-- It reads no table of a later month. Results are rounded, so that they do not depend on the order of rows.
{# Joining the few months is four times faster than grouping them, and fixes the order of each sum. #}
{% macro within(attribute, count, part="") -%}
({% for month in attribute.months[:count] if month in attribute.fields -%}
coalesce({{ attribute.fields[month] }}{{ part }}, 0)::double + {% endfor %}0)
{%- endmacro %}
with subscribers as (
    select * from ({{ rows }}) {{ "semi join %s using (id)" % (among | identifier) if among }}
),

{% if past %}
past as (
    select
        id,
    {% for source, summary, column, window in trends %}
        {% if summary == "months_since_change" %}
        {% for month in before %}
        max({{ column }}) filter (where month = {{ month | literal }}) as {{ source }}_{{ loop.index }},
        {% endfor %}
        {% else %}
        {% set recent = "case when month >= %s then %s end" % (before[window - 1] | literal, column) %}
        round(fsum({{ recent }}) / nullif(count({{ recent }}), 0), 9) as {{ source }}_mean,
        {% endif %}
    {% endfor %}
    from ({{ past }})
    {{ "semi join %s using (id)" % (among | identifier) if among }}
    group by id
),

{% endif %}
{% for log in logs %}
log_{{ loop.index }} as (
    select
        id,
        date '{{ log.end }}' - min(first_day) as days_since_first,
        case when max(last_day) >= date '{{ log.since }}-01' then date '{{ log.end }}' - max(last_day) end as days_since_last,
        {% for source in log.last_fields %}
        arg_max({{ source }}, last_day) as {{ source }},
        {% endfor %}
        -- Days with events per 30 days since the first event. A month is added, or a newcomer's frequency would be huge.
        30 * sum(active_days) / (date '{{ log.end }}' - min(first_day) + 30) as frequency,
        (max(last_day) - min(first_day)) / nullif(sum(active_days) - 1, 0) as usual_gap
    from (
    {% for summary in log.summaries %}
        {{ "union all" if not loop.first }}
        select
            {% for source, fields in log.last_fields.items() %}
            {{ fields.get(summary.month, "null::double") }} as {{ source }},
            {% endfor %}
            id, first_day, last_day, active_days
        from {{ summary.table | identifier }}
    {% endfor %}
    )
    {{ "semi join %s using (id)" % (among | identifier) if among }}
    group by id
),

{% endfor %}
joined as (
    select
        subscribers.*,
    {% for source, summary, column, window in trends if past %}
        {% if summary == "change" %}
        {{ column }} - {{ source }}_mean
        {% elif summary == "ratio" %}
        case when {{ source }}_mean > 0 then {{ column }} / {{ source }}_mean end
        {% else %}
        -- If a month is missing, it is not known when the value changed.
        case
            when {{ column }} is null then null
            {% for _ in before %}
            when {{ source }}_{{ loop.index }} is null then null
            when {{ source }}_{{ loop.index }} <> {{ column }} then {{ loop.index0 }}
            {% endfor %}
        end
        {% endif %}
        as value_{{ source }},
    {% endfor %}
    {% for log in logs %}
        {% set table = "log_%d" % loop.index %}
        {% for attribute in log.attributes %}
        {% if attribute.derived.summary == "rate" %}
        {% set longer = within(attribute, attribute.months | length) %}
        case when round({{ longer }}, 6) > 0 then
            {{ within(attribute, attribute.derived.window) }} / {{ attribute.derived.window }} / ({{ longer }} / {{ attribute.months | length }})
        end
        {% elif attribute.derived.summary == "mean" %}
        {{ within(attribute, attribute.derived.window) }} / nullif({{ within(attribute, attribute.derived.window, "_count") }}, 0)
        {% elif attribute.derived.summary == "last" %}
        {{ table }}.{{ attribute.source }}
        {% elif attribute.months %}
        {{ within(attribute, attribute.derived.window) }}
        {% elif attribute.derived.summary == "overdue" %}
        {{ table }}.days_since_last / {{ table }}.usual_gap
        {% else %}
        {{ table }}.{{ attribute.derived.summary }}
        {% endif %}
        as value_{{ attribute.source }},
        {% endfor %}
    {% endfor %}
    from subscribers
    {{ "left join past on subscribers.id = past.id" if past }}
    {% for log in logs %}
    left join log_{{ loop.index }} on subscribers.id = log_{{ loop.index }}.id
    {% for table in log.joined %}
    left join {{ table | identifier }} on subscribers.id = {{ table | identifier }}.id
    {% endfor %}
    {% endfor %}
)

select
    snapshot,
    month,
    id,
    label,
{% for source in plain %}
    {{ source }},
{% endfor %}
{% for source in sources %}
    round({{ "value_" ~ source if source in computed else "null" }}::double, 6) + 0e0 as {{ source }},
{% endfor %}
from joined
