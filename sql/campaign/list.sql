-- One row for each target, or for each member of the control group, in calling order.
-- The columns are declared in c45core/campaign/list_columns.py.
{% from "campaign/macros.sql" import by_key %}
{% macro declared(columns) %}
{% for name, column in columns.items() %}
    {% set expression = column.sql or name %}
    {% if warning and column.for_control != "same" %}
    , cast({{ (warning if column.for_control == "warning" else none) | literal }} as varchar) as {{ name }}
    {% else %}
    , {{ expression if column.decimals is none else "round(%s, %d)" % (expression, column.decimals) }} as {{ name }}
    {% endif %}
{% endfor %}
{% endmacro %}
with listed as (
    select
        *,
        {{ "row_number() over (order by position) as rank," if not among }}
        cast({{ calendar_month | literal }} as varchar) as calendar_month,
        {{ by_key("lane", selected_by, "null") }} as selected_by,
        {{ by_key("offer", campaign.offer_texts, "null") }} as offer_text,
        {{ campaign.model_version | literal }} as model_version
    from selections
{% if among %}
    inner join (select subscriber_id, rank from {{ among | identifier }}) as among using (subscriber_id)
{% endif %}
    where month = {{ campaign.month | literal }} and is_control = {{ is_control | literal }}
        {{ "and is_withdrawn is null" if campaign.withdrawn }}
)

select
    subscriber_id
{{ declared(columns) }}
{% for header, source, type in included %}
    , cast(included.{{ source }} as {{ type }}) as {{ header | identifier }}
{% endfor %}
{{ declared(later_columns) }}
{% for name in carried %}
    , {{ name }} as stored_{{ name }}
{% endfor %}
from listed
{% if included %}
left join ({{ extract }}) as included on listed.subscriber_id = included.id
{% endif %}
order by listed.position
