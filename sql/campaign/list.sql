-- One row for each target, or for each member of the control group, in calling order.
-- The columns are declared in c45core/campaign/list_columns.py.
with listed as (
    select
        *,
        row_number() over (order by position) as rank,
        cast({{ calendar_month | literal }} as varchar) as calendar_month,
        {{ campaign.model_version | literal }} as model_version
    from selections
    where month = {{ campaign.month | literal }} and is_control = {{ is_control | literal }}
        {{ "and is_withdrawn is null" if campaign.withdrawn }}
)

select
    subscriber_id
{% for name, column in columns.items() %}
    {% set expression = column.sql or name %}
    , {{ expression if column.decimals is none else "round(%s, %d)" % (expression, column.decimals) }} as {{ name }}
{% endfor %}
{% for header, source, type in included %}
    , cast(included.{{ source }} as {{ type }}) as {{ header | identifier }}
{% endfor %}
from listed
{% if included %}
left join ({{ extract }}) as included on listed.subscriber_id = included.id
{% endif %}
order by listed.position
